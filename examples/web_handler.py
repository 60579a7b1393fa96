"""PlanLoop in an async web handler. Needs starlette, uvicorn, and PLANLOOP_MODEL with its key.

uvicorn --app-dir examples web_handler:app
curl localhost:8000/plans -d '{"goal": "Mend lamps.", "participants": [...]}'
"""

from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from loop import AttemptsExhausted, BudgetExceeded, InputError, ModelError, PlanLoop

# The other keys of a request can name a file, an earlier run or a model: keep them from callers.
OPEN_KEYS = {"goal", "context", "participants", "constraints"}


@asynccontextmanager
async def lifespan(_app):
    with PlanLoop(budget={"tokens": 50_000, "seconds": 120}) as planner:
        yield {"planner": planner}


async def plans(request):
    try:
        body = await request.json()
    except ValueError:
        body = None
    if not (isinstance(body, dict) and body.keys() <= OPEN_KEYS):
        return JSONResponse({"error": f"Send a JSON object with keys of {sorted(OPEN_KEYS)}."}, 400)
    try:
        result = await request.state.planner.arun(body)
    except InputError as error:
        return JSONResponse({"error": str(error)}, 400)
    except AttemptsExhausted as error:
        result = error.result  # Not enough plans passed; these are the ones that did.
    except (ModelError, BudgetExceeded) as error:
        return JSONResponse({"error": error.result.outcome, "run_id": error.result.run_id}, 503)
    return JSONResponse(result.model_dump(mode="json", include={"run_id", "passed", "plans"}))


app = Starlette(routes=[Route("/plans", plans, methods=["POST"])], lifespan=lifespan)
