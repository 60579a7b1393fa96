"""A run as OpenTelemetry spans. Needs opentelemetry-sdk, and PLANLOOP_MODEL with its key.

python examples/tracing.py request.yaml
"""

import sys
from datetime import datetime
from weakref import WeakKeyDictionary

from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor

from loop import PlanLoop

provider = TracerProvider()
provider.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter()))
tracer = provider.get_tracer("planloop")
MODELS = WeakKeyDictionary()  # For each open run's span, the models that it uses.


def trace_event(event):
    """Each event comes in its caller's context, where that run's span is open."""
    run = trace.get_current_span()
    match event["event"]:
        case "start":
            run.set_attribute("gen_ai.operation.name", "invoke_agent")
            run.set_attribute("gen_ai.agent.name", "planloop")
            run.set_attribute("gen_ai.conversation.id", event["run_id"])
            MODELS[run] = event["setup"]
        case "reply" | "billed":
            trace_call(event, MODELS[run])
        case "verdict":
            codes = [finding["code"] for finding in event["verdict"]["findings"]]
            run.add_event("verdict", {"attempt": event["attempt"], "findings": codes})
        case "end":
            run.set_attribute("planloop.outcome", event["result"]["outcome"])


def trace_call(event, setup):
    """Tokens stand on these spans alone, so that a sum over the trace counts each once."""
    asked = setup["reviewer"] if event["step"].startswith("review.") else setup
    vendor, _, model = asked["model"].partition(":")
    attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": vendor,
        "gen_ai.request.model": model,
        "gen_ai.response.model": event.get("model"),
        "gen_ai.response.id": event.get("request_id"),
        "gen_ai.usage.input_tokens": event["usage"]["input_tokens"],
        "gen_ai.usage.cache_read.input_tokens": event["usage"]["cached_tokens"],
        "gen_ai.usage.output_tokens": event["usage"]["output_tokens"],
    }
    ended = int(datetime.fromisoformat(event["time"]).timestamp() * 1e9)
    tracer.start_span(
        f"chat {model}",
        kind=trace.SpanKind.CLIENT,
        attributes={key: value for key, value in attributes.items() if value is not None},
        start_time=ended - int(event.get("seconds", 0) * 1e9),
    ).end(ended)


if __name__ == "__main__":
    request = sys.argv[1] if sys.argv[1:] else sys.exit(__doc__)
    with (
        PlanLoop(on_event=trace_event) as planner,
        tracer.start_as_current_span("invoke_agent planloop"),
    ):
        planner.run(request)
