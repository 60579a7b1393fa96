"""Each round fetches the answers, takes every run as far as they allow, and sends what is next."""

import asyncio
import logging
from contextlib import aclosing, suppress
from dataclasses import replace

from loop.batch.deferred.courier import Courier
from loop.batch.deferred.ledger import Ledger, Route, opened
from loop.batch.rows import Ending, Row, Work, ending_after
from loop.batch.state import BatchState, OnRow, models_of
from loop.errors import InputError, ModelError
from loop.providers.deferred import CANCELLED, QUEUE_FULL, Item
from loop.providers.failures import Failure
from loop.providers.prices import cost
from loop.records.calls import Call, Key, Reply, Usage
from loop.records.text import counted
from loop.runs.chain import read_chain, read_start
from loop.runs.events import Called
from loop.runs.provenance import release
from loop.runs.store import Run
from loop.runtime.live import DEFERRED_PRICE, LiveRun
from loop.runtime.resume import deferred_calls

TRIES = 5
"""How often one call may expire or fail before its run stops."""
LONG_REPLY = 16_000
"""The tokens that a total budget allows for a reply, before it has seen one."""

_WAITING = Ending({"outcome": "pending", "error": None})


async def carry_out(state: BatchState, on_row: OnRow) -> None:
    """Go on until no run can. Cancelling this, or a kill, loses nothing."""
    with opened(state.launcher.runs) as ledger:
        async with aclosing(Courier(state, ledger)) as courier:
            await Rounds(state, ledger, courier).carry_out(on_row)


class Rounds:
    def __init__(self, state: BatchState, ledger: Ledger, courier: Courier) -> None:
        self._state, self._ledger, self._courier = state, ledger, courier
        self._unlogged = 0
        """Calls that are sent or queued, whose cost the total budget has yet to see."""
        self._guess = Usage(cost=0)
        self._moved = False

    async def carry_out(self, on_row: OnRow) -> None:
        for model in self._state.queue.models:
            for purpose in models_of(self._state.launcher, model):
                with suppress(InputError):  # The request that names this model will say so.
                    await self._courier.try_key(Route(model, purpose))
        self._moved = True
        while self._moved:
            self._moved = False
            await self._fetch()
            await self._visit_all(on_row)
            self._ledger.save()
            await self._courier.send()

    async def _fetch(self) -> None:
        runs = [row.run_id for row in self._state.queue.rows() if row.outcome == "pending"]
        out = self._ledger.submissions(filter(None, runs))
        self._unlogged = sum(len(self._ledger.calls_of(run)) for run in runs if run)
        if out:
            logging.getLogger("loop").info(
                "Waiting for %s, which can take a day. You may stop this, and give the same "
                "command later.",
                counted(self._unlogged, "call"),
            )
        await self._courier.fetch(out)

    async def _visit_all(self, on_row: OnRow) -> None:
        for number, row, work in self._state.queue.pending():
            sent = self._ledger.calls_of(row.run_id) if row.run_id else {}
            if None in self._state.halts:
                return
            if any(sent.values()) or (not sent and self._may_ask(work)):
                run = None
                try:
                    if (late := self._late(row, work, sent)) is None:
                        continue
                    with self._state.claim(row, work, late) as run:
                        if sent and run.name != row.run_id:  # Its follow-up has the answers.
                            self._unlogged -= len(sent)
                            self._ledger.cross_off(list(filter(None, sent.values())))
                        ending = self._visit(work, run)
                except InputError as error:
                    ending = ending_after(error)
                on_row(self._state.settle(number, row, run, ending))
                await asyncio.sleep(0)  # For Ctrl-C.

    def _late(self, row: Row, work: Work, sent: dict[Key, Item | None]) -> dict[Key, Reply] | None:
        """The replies that an earlier release's run was waiting for. None while any is out."""
        late: dict[Key, Reply] = {}
        run = Run(self._state.launcher.runs, row.run_id or "")
        if not sent or read_start(run).release == release():
            return late
        if not all(sent.values()):
            return None
        for call in read_chain(run).events:
            if isinstance(call, Called) and (item := sent.get(call.key)):
                with suppress(Failure):  # The follow-up asks again.
                    late[call.key] = self._read(Route(work.model, call.purpose), item)
        return late

    def _visit(self, work: Work, kept: Run) -> Ending:
        """Log a run's answers and queue its next calls, or end it."""
        run = self._state.open(kept, self._state.prepare(work, kept))
        try:
            on_record = deferred_calls(kept)
            self._take_answers(work, run, on_record)
            if not (calls := run.advance()):
                run.finish()
                return Ending({})
            out = self._ledger.calls_of(kept.name)
            for call in calls:
                if call.key not in out and self._may_ask(work):
                    if call.key not in on_record:
                        run.send(call)
                    self._queue(work, run, call)
            run.log.store.close()
            return _WAITING
        except Exception as error:
            run.abort(error)
            return ending_after(error)

    def _take_answers(self, work: Work, run: LiveRun, on_record: set[Key]) -> None:
        """Replies first, so that a failure which stops the run leaves none of them unlogged."""
        store = run.log.store
        answers = {k: item for k, item in self._ledger.calls_of(store.run.name).items() if item}
        self._unlogged -= len(answers)
        self._moved |= bool(answers)
        failures: dict[Key, tuple[Call, Failure]] = {}
        for call in run.advance():
            if item := answers.get(call.key):
                if call.key not in on_record:
                    run.send(call)
                    on_record.add(call.key)
                try:
                    run.take(call, self._read(Route(work.model, call.purpose), item))
                    self._ledger.forget(store.run.name, call.key)
                except Failure as caught:
                    failures[call.key] = call, caught
        store.append(b"", durable=True)
        self._ledger.cross_off([item for key, item in answers.items() if key not in failures])
        for call, failure in failures.values():
            self._ledger.cross_off([answers[call.key]])
            error = self._gives_up(work, run, call, failure)
            if failure.usage.tokens:
                self._ledger.save()  # Or a kill would have it billed again.
                run.bill(call, failure.usage)
            if error:
                raise error

    def _read(self, route: Route, item: Item) -> Reply:
        service = self._courier.service(route).service
        if item.status == 200:
            return service.read(item.body, item.custom_id)
        if item.status == CANCELLED:
            raise Failure("its batch was cancelled", "Start again to send it anew.", False)
        raise service.refused(item.status, item.body, {})

    def _gives_up(
        self, work: Work, run: LiveRun, call: Call, failure: Failure
    ) -> ModelError | None:
        """None if the call is to go again."""
        service = self._courier.service(Route(work.model, call.purpose)).service
        run_id, first = run.start.run_id, service.form_for(call)
        tries, form = self._ledger.setbacks(run_id, call.key, first)
        simpler = replace(form, stream=False).after(failure)
        tries += not simpler
        most = 3 * TRIES if failure.status == QUEUE_FULL else TRIES  # Each halves the round.
        goes_again = bool(simpler) or (failure.transient and tries < most)
        self._ledger.set_back(run_id, call.key, tries if goes_again else 0, first, simpler or form)
        return None if goes_again else service.model_error(failure)

    def _queue(self, work: Work, run: LiveRun, call: Call) -> None:
        route, run_id = Route(work.model, call.purpose), run.start.run_id
        config = run.config.of(call.purpose)
        service = self._courier.service(route).service
        _, form = self._ledger.setbacks(run_id, call.key, service.form_for(call))
        self._ledger.queue(route, run_id, call.key, service.body(call, form))
        self._unlogged, self._moved = self._unlogged + 1, True
        guess = Usage(
            input_tokens=len(call.prompt) // 3, output_tokens=config.max_tokens or LONG_REPLY
        )
        if guess.tokens > self._guess.tokens:
            price = cost(config.model, guess, config.budget) or 0
            self._guess = guess.model_copy(update={"cost": price * DEFERRED_PRICE})

    def _may_ask(self, work: Work) -> bool:
        halted = self._state.is_halted(work.model)
        return not halted and self._state.spending.has_room(self._unlogged, self._guess)
