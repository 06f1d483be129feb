"""Ending the game, with the disclosure of all that was secret."""

from engine import dice, events
from engine.state import Phase, State
from engine.victory import winner
from mafiahost.errors import NeedsConfirmation
from mafiahost.game import narration, views
from mafiahost.game.folder import Game, Result
from templates import say
from templates.russian import signed
from templates.views import Chapter, Disclosure


def finish(game: Game, *, confirmed: bool = False) -> Result:
    with game.deciding() as decision:
        state = decision.state
        state.require()
        side = winner(state)
        if side is None and not confirmed:
            raise NeedsConfirmation("ask.no_winner")
        decision.record(events.Finished(decision.now, side))
        chapters = [
            Chapter(f"{say(f'words.phase.{each.kind}')} {each.number}", _lines(game, state, each))
            for each in state.phases
        ]
        entries = game.journal()
        kept = set(events.standing(entries))
        undone = [each for at, each in enumerate(entries) if at not in kept and not isinstance(each, events.Undone)]
        chapters.append(
            Chapter(game.say("journal.undone"), [narration.event_words(game, state, each) for each in undone])
        )
        disclosure = Disclosure(
            title=game.config.title,
            winner=say(f"words.winner.{side}") if side else game.say("journal.no_winner"),
            players=[views.person(state, seat, state.cards.get(seat)) for seat in state.seats],
            chapters=[chapter for chapter in chapters if chapter.lines],
            seed=game.seed,
            commitment=dice.commitment(game.seed),
        )
        decision.publish("disclosure", disclosure, "disclosure")
        decision.result.data = {"winner": side, "seed": game.seed}
    return decision.result


def _lines(game: Game, state: State, phase: Phase) -> list[str]:
    lines = []
    for event in phase.events:
        if isinstance(event, events.NightClosed):
            lines += narration.trace_lines(state, event.morning, event.at, rules=False)
        elif isinstance(event, events.Acted):
            lines += [narration.event_words(game, state, event)] * event.action.forced
        elif not isinstance(event, events.Finished | events.DayOpened):
            lines.append(narration.event_words(game, state, event))
        if isinstance(event, events.DayClosed):
            tally = event.tally
            weighed = [
                game.say(
                    "journal.weight",
                    name=state.holder(seat, event.at).name,
                    face=signed(tally.totals[seat]),
                    secret=signed(score),
                )
                for seat, score in tally.scores.items()
                if score != tally.totals[seat]
            ]
            lines += [game.say("journal.weights", scores="; ".join(weighed))] * bool(weighed)
            lines += [narration.notice_words(game, each) for each in tally.notices if each.kind == "secret_verdict"]
    return lines
