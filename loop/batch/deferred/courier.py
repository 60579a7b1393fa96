"""Take a round's calls to the batch services, and bring the answers back to the ledger."""

import asyncio
import json
import logging
import secrets
import time
from collections import Counter
from dataclasses import replace

from loop.batch.deferred.ledger import NAME, Ledger, Outgoing, Route
from loop.batch.state import BatchState, models_of, open_services
from loop.providers.deferred import (
    BATCH_SERVICES,
    QUEUE_FULL,
    BatchService,
    Closed,
    Submission,
    Undecided,
)
from loop.providers.failures import Failure
from loop.records.calls import split_model
from loop.records.text import counted

MOST_CALLS, MOST_BYTES = 10_000, 32_000_000
"""Of one submission: well within both vendors' limits, and little to hold in memory."""
FIRST_WAIT, LONGEST_WAIT = 0.25, 60.0
"""Seconds between two looks at the services."""
DOUBT = 30.0
"""Seconds for which a submission has to stay unlisted before it counts as never received."""
SUBMIT_TRIES, LOOK_TRIES = 5, 30
"""Failures in a row that halt a model's runs."""

_log = logging.getLogger("loop")


class Courier:
    """A service that keeps failing halts its runs, and what it holds stays in the ledger."""

    def __init__(self, state: BatchState, ledger: Ledger) -> None:
        self._state, self._ledger = state, ledger
        self._services: dict[Route, BatchService] = {}
        self._failed_submits: Counter[Route] = Counter()
        self._failed_looks: Counter[str] = Counter()
        self._missed_since: dict[str, float] = {}
        self._calls_a_round: dict[Route, int] = {}
        """For a service that has said that its queue is full."""

    def service(self, route: Route) -> BatchService:
        if route not in self._services:
            name = models_of(self._state.launcher, route.model)[route.purpose]
            service = open_services(self._state.launcher, route.model)[route.purpose]
            self._services[route] = BATCH_SERVICES[split_model(name)[0]](service)
        return self._services[route]

    async def try_key(self, route: Route) -> None:
        """Halt before any run is begun, if the service turns the key away."""
        try:
            with (service := self.service(route)).failures():
                await service.ping()
        except Failure as failure:
            if failure.status in (401, 403):
                self._halt(route, failure)

    async def send(self) -> None:
        """Empty the outbox. A call that cannot be sent now is queued again in a later round."""
        for route in self._ledger.routes():
            room = self._calls_a_round.get(route)
            while not self._state.is_halted(route.model) and (
                calls := self._ledger.unqueue(route, room or MOST_CALLS, MOST_BYTES)
            ):
                await self._submit(route, calls)
                if room:
                    break
        self._ledger.clear_outbox()

    async def fetch(self, out: dict[Submission, Route]) -> None:
        """Wait until each has ended or cannot be reached, or the total time is spent."""
        wait = FIRST_WAIT
        while out:
            for submission, route in list(out.items()):
                del out[submission]
                if running := await self._look(submission, route):
                    out[running] = route
            if not out or (left := self._state.spending.seconds_left) <= 0:
                return
            await asyncio.sleep(min(wait, left))
            wait = min(wait * 1.5, LONGEST_WAIT)

    async def aclose(self) -> None:
        for service in self._services.values():
            await service.client.close()

    async def _submit(self, route: Route, calls: list[Outgoing]) -> None:
        service, name = self.service(route), secrets.token_hex(12)
        named = {f"{name}-{number}": call for number, call in enumerate(calls)}
        bodies = {custom_id: json.loads(call.body) for custom_id, call in named.items()}
        while not self._state.is_halted(route.model):
            submission = None
            try:
                with service.failures():
                    submission = Submission(name, len(calls), await service.upload(bodies))
                    self._ledger.note(route, submission, named)
                    batch_id = await service.create(submission, bodies)
            except Failure as failure:
                self._failed_submits[route] += 1
                tries = self._failed_submits[route]
                self._failed(route, _explained(failure), last=tries >= SUBMIT_TRIES)
                if submission and _may_have_arrived(failure):
                    return  # `fetch` finds out.
                if submission:
                    self._ledger.withdraw(submission)
                if not self._state.is_halted(route.model):
                    await asyncio.sleep(min(failure.wait or FIRST_WAIT * 2**tries, LONGEST_WAIT))
            else:
                self._ledger.confirm(submission, batch_id)
                del self._failed_submits[route]
                _log.info("Sent %s as %s.", counted(len(calls), "call"), batch_id)
                return

    async def _look(self, submission: Submission, route: Route) -> Submission | None:
        """Fetch the answers if they are there. Returns the submission if it is to be waited for."""
        service = self.service(route)
        try:
            with service.failures():
                if not (batch_id := submission.batch_id or await service.find(submission)):
                    return self._missed(submission)
                if not submission.batch_id:
                    submission = self._ledger.confirm(submission, batch_id)
                    del self._failed_submits[route]
                if closed := await service.ended(batch_id):
                    await self._download(batch_id, closed, route)
                    self._ledger.answer_rest(submission, closed.rest)
                    if closed.rest.status == QUEUE_FULL:
                        self._calls_a_round[route] = max(1, submission.size // 2)
                    return None
        except Undecided:
            pass
        except Failure as failure:
            self._failed_looks[submission.name] += 1
            if failure.status == 404:
                remedy = (
                    "Use the key and address that sent these calls. If the service has dropped "
                    f"them, delete the batch record {NAME} in {self._state.launcher.runs}."
                )
                failure = replace(failure, remedy=remedy)
            last = self._failed_looks[submission.name] >= LOOK_TRIES
            return None if self._failed(route, failure, last) else submission
        del self._failed_looks[submission.name]
        return submission

    async def _download(self, batch_id: str, closed: Closed, route: Route) -> None:
        count = 0
        async for item in self.service(route).items(batch_id):
            self._ledger.answer(item)
            count += 1
        if count < closed.items:  # The missing ones are paid for, and must not go again.
            raise Failure(f"the results of {batch_id} came incomplete")

    def _missed(self, submission: Submission) -> Submission | None:
        """The service may still be taking it in."""
        if submission.name not in self._missed_since:
            _log.info("Making sure that %s never arrived.", counted(submission.size, "call"))
        if (
            time.monotonic() - self._missed_since.setdefault(submission.name, time.monotonic())
            < DOUBT
        ):
            return submission
        self._ledger.withdraw(submission)
        return None

    def _failed(self, route: Route, failure: Failure, last: bool) -> bool:
        """Returns whether that halted the route's runs."""
        if halts := last or not failure.transient:
            self._halt(route, failure)
        else:
            retrying = replace(failure, remedy="Trying again.")
            _log.info("%s", self.service(route).service.model_error(retrying))
        return halts

    def _halt(self, route: Route, failure: Failure) -> None:
        error = self.service(route).service.model_error(failure)
        self._state.halts.setdefault(route.model, str(error))


def _may_have_arrived(failure: Failure) -> bool:
    """Unless it was never sent or was turned away. 529 is Anthropic's "overloaded"."""
    status = failure.status
    return status is None or status in (408, 409) or (status >= 500 and status != 529)


def _explained(failure: Failure) -> Failure:
    if failure.status not in (404, 405):
        return failure
    return replace(failure, remedy="This address has no batch service. Leave out --deferred.")
