"""A stateless web service on PostgreSQL. Start as many as you like: any can finish another's run.

Needs starlette, uvicorn, the [postgres] extra, and PLANLOOP_MODEL with its key.

PLANLOOP_RUNS=postgresql://USER:PASSWORD@HOST/NAME uvicorn --app-dir examples web_handler:app
curl localhost:8000/runs -d '{"goal": "Mend lamps.", "participants": [...]}'
curl -X POST localhost:8000/runs/RUN_ID
"""

import os
import re
from contextlib import asynccontextmanager, suppress

from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.responses import JSONResponse
from starlette.routing import Route

from loop import AttemptsExhausted, BudgetExceeded, InputError, ModelError, PlanLoop, RunError

# The other keys of a request can name a file, an earlier run or a model: keep them from callers.
OPEN_KEYS = {"goal", "context", "participants", "constraints"}
# Only a whole id, as `last` or the start of an id would reach another caller's run.
RUN_ID = re.compile(r"\d{8}-\d{6}-\d{6}-[0-9a-f]{6}")


@asynccontextmanager
async def lifespan(_app):
    budget = {"tokens": 50_000, "seconds": 120}
    with PlanLoop(runs=os.environ["PLANLOOP_RUNS"], budget=budget) as planner:
        yield {"planner": planner}


async def begin(request):
    """Answers with the run's id as soon as the run is on record, and goes on with it."""
    try:
        body = await request.json()
    except ValueError:
        body = None
    if not (isinstance(body, dict) and body.keys() <= OPEN_KEYS):
        return JSONResponse({"error": f"Send a JSON object with keys of {sorted(OPEN_KEYS)}."}, 400)
    events = request.state.planner.astream(body)
    try:
        started = await anext(events)
    except InputError as error:
        return JSONResponse({"error": str(error)}, 400)

    async def go_on():
        with suppress(RunError):  # The log says how it ended.
            async for _ in events:
                pass

    return JSONResponse({"run_id": started.run_id}, 202, background=BackgroundTask(go_on))


async def finish(request):
    """Answers with the result. If the run's process died or its model failed, it resumes first."""
    if not RUN_ID.fullmatch(run_id := request.path_params["run_id"]):
        return JSONResponse({"error": "That is no run id."}, 404)
    try:
        result = await request.state.planner.aresume(run_id)
    except InputError as error:  # Above all, while a live process has the run.
        return JSONResponse({"error": str(error)}, 409)
    except AttemptsExhausted as error:
        result = error.result  # Not enough plans passed; these are the ones that did.
    except (ModelError, BudgetExceeded) as error:
        return JSONResponse({"error": error.result.outcome}, 503)
    return JSONResponse(result.model_dump(mode="json", include={"passed", "plans", "digest"}))


app = Starlette(
    routes=[
        Route("/runs", begin, methods=["POST"]),
        Route("/runs/{run_id}", finish, methods=["POST"]),
    ],
    lifespan=lifespan,
)
