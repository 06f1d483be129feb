"""Readings, notices, night steps and decisions in the host's words."""

from datetime import datetime

from engine import events
from engine.results import Action, Morning, Notice, Outcome
from engine.state import State
from engine.values import Reading, Seat, Vote
from mafiahost.game.folder import Game
from templates import say
from templates.catalogue import section

_EXCERPT = 160


def excerpt(text: str) -> str:
    text = " ".join(text[: 4 * _EXCERPT].split())
    return text if len(text) <= _EXCERPT else text[: _EXCERPT - 1] + "…"


def label(state: State, seat: Seat) -> str:
    """The seat's current name, set apart where its holder has since returned to another seat."""
    name = state.name(seat)
    returned = (
        seat in state.exits and state.seat_of(name, max(each[-1].since for each in state.holders.values())) != seat
    )
    return say("words.former_seat", name=name) if returned else name


def vote_words(state: State, vote: Vote | Reading) -> str:
    flags = [say(f"words.flag.{flag}") for flag in ("early", "final") if getattr(vote, flag)]
    cast = [f"{state.name(vote.target)} {say(f'words.colour.{vote.colour}')}"] if vote.target else []
    return ", ".join(cast + flags)


def reading_words(state: State, reading: Reading) -> str:
    if reading.kind not in ("vote", "flag"):
        return say(f"words.kind.{reading.kind}")
    return (f"{state.name(reading.voter)} → " if reading.voter else "") + vote_words(state, reading)


def outcome_words(outcome: Outcome) -> str:
    why = (
        say(f"words.reason.{outcome.reason}") if outcome.reason else outcome.note and say(f"words.note.{outcome.note}")
    )
    return say(f"words.status.{outcome.status}") + (f": {why}" if why else "")


def clause(outcome: Outcome) -> str:
    return say(f"words.clause.{outcome.reason or outcome.status}")


def suggestions(state: State, question: Outcome) -> list[Seat]:
    """Whom a question's post might validly vote for."""
    seats = (question.read.target,) if question.read.target else question.read.candidates
    return [seat for seat in seats if seat in state.living and seat != question.voter]


def notice_words(game: Game, notice: Notice) -> str:
    details = {key: excerpt(value) for key, value in notice.details.items()}
    if notice.kind == "secret_verdict":
        details = {key: value or say("words.nobody") for key, value in details.items()}
    variant = f"_{details['variant']}" if "variant" in details else ""
    return game.say(f"notice.{notice.kind}{variant}", **details)


def action_words(state: State, action: Action, at: datetime | None = None) -> str:
    what = say(f"words.verb.{action.verb}")
    if action.verb == "heal-from":
        what = f"{say('words.verb.heal')} {say(f'words.against.{action.against}')}"
    elif action.verb == "bribe":
        what += f": «{action.question}» — {say('words.yes' if action.answer else 'words.no')}"
    elif action.targets:
        what += ": " + ", ".join(state.holder(target, at).name for target in action.targets)
    return f"{state.holder(action.actor, at).name} — {what}{say('host.journal.forced') * action.forced}"


def lapse_words(code: str) -> str:
    reasons = section("words")["lapse"]
    return str(reasons.get(code, reasons["other"]))


def trace_lines(state: State, night: Morning, at: datetime | None = None, *, rules: bool = True) -> list[str]:
    lines = []
    for step in night.trace:
        text = say(
            f"host.trace.{step.what}",
            actor=state.holder(step.actor, at).name if step.actor else "",
            targets=[state.holder(target, at).name for target in step.targets],
            detail=lapse_words(step.detail) if step.what == "lapsed" else step.detail,
        )
        lines.append(say("host.trace.line", text=text, rule=step.rule) if rules else text)
    return lines or [say("host.trace.quiet")]


def is_secret(event: events.Event) -> bool:
    """A hand-made silence or killing is secret too: it tells which of a morning's outcomes came from no role."""
    return isinstance(event, events.Acted | events.Vetoed | events.Silenced) or (
        isinstance(event, events.Removed) and event.cause == "killed"
    )


def event_words(game: Game, state: State, event: events.Event) -> str:
    def name(seat: Seat | None) -> str:
        holders = [holder for holder in state.holders.get(seat or "", []) if holder.since < event.at]
        return (
            holders[-1].name
            if holders
            else state.holders[seat][0].name
            if seat in state.holders
            else seat or say("words.nobody")
        )

    key, details = type(event).__name__, dict(vars(event))
    if seat := details.get("seat") or details.get("voter"):
        details["name"] = name(seat)
    known = events.seats_in(event) <= set(state.seats)  # an undone decision may name a seat that is gone
    match event:
        case events.DayClosed():
            details |= {"number": event.tally.day, "name": name(event.tally.executed)}
        case events.NightClosed():
            details["number"] = event.morning.night
        case events.SmsVoted():
            details |= {"time": event.received, "vote": vote_words(state, event.vote) if known else "?"}
        case events.Ruled():
            key = "Ruled" if event.vote else "RuledOut"
            details |= {"post": event.post_id, "vote": vote_words(state, event.vote) if event.vote and known else "?"}
        case events.Extended():
            details["time"] = event.deadline
        case events.Removed():
            details["reason"] = f" ({event.reason})" if event.reason else ""
        case events.Acted():
            details["action"] = action_words(state, event.action, event.at) if known else "?"
    return game.say(f"journal.{key}", **details)
