"""A run as OpenTelemetry spans. Needs opentelemetry-sdk, and PLANLOOP_MODEL with its key.

python examples/tracing.py request.yaml
"""

import sys
from datetime import datetime

from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor

from loop import PlanLoop

provider = TracerProvider()
provider.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter()))
tracer = provider.get_tracer("planloop")


def trace_event(event):
    """Keeps no state: each event comes in its caller's context, where that run's span is open."""
    run = trace.get_current_span()
    match event["event"]:
        case "start":
            run.set_attribute("planloop.run_id", event["run_id"])
        case "reply":
            ended = int(datetime.fromisoformat(event["time"]).timestamp() * 1e9)
            call = tracer.start_span("model call", start_time=ended - int(event["seconds"] * 1e9))
            call.set_attribute("gen_ai.usage.input_tokens", event["usage"]["input_tokens"])
            call.set_attribute("gen_ai.usage.output_tokens", event["usage"]["output_tokens"])
            call.end(ended)
        case "verdict":
            codes = [finding["code"] for finding in event["verdict"]["findings"]]
            run.add_event("verdict", {"attempt": event["attempt"], "findings": codes})
        case "end":
            run.set_attribute("planloop.outcome", event["result"]["outcome"])


if __name__ == "__main__":
    request = sys.argv[1] if sys.argv[1:] else sys.exit(__doc__)
    with PlanLoop(on_event=trace_event) as planner, tracer.start_as_current_span("plan"):
        planner.run(request)
