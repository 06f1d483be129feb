"""The `--json` reports. Their keys are a public contract: add, but never rename or remove."""

from collections.abc import Iterable, Mapping
from datetime import datetime, tzinfo
from typing import Any, TypeVar

from engine.results import Morning, Notice, Outcome, Tally
from engine.state import State
from engine.values import Card, Seat
from mafiahost.game import narration
from mafiahost.game.folder import Game
from scraper.values import Post

T = TypeVar("T")
Json = dict[str, Any]


def iso(moment: datetime | None, zone: tzinfo) -> str | None:
    return moment.astimezone(zone).isoformat() if moment else None


def post_report(post: Post, zone: tzinfo) -> Json:
    return {
        "id": post.id,
        "author": post.author,
        "time": iso(post.posted.time, zone),
        "time_slack": post.posted.slack,
        "edited": post.edited,
        "edited_at": iso(post.edited_at.time if post.edited_at else None, zone),
        "text": post.text,
        "spans": [span._asdict() for span in post.spans],
        "link": post.link,
    }


class Report:
    """Turns seats into their current names."""

    def __init__(self, game: Game, state: State) -> None:
        self._game, self._state = game, state
        self._labels = {seat: narration.label(state, seat) for seat in state.seats}

    def name(self, seat: Seat | None) -> str | None:
        return None if seat is None else self._labels[seat]

    def names(self, seats: Iterable[Seat]) -> list[str]:
        return [self._labels[seat] for seat in seats]

    def by_name(self, values: Mapping[Seat, T]) -> dict[str, T]:
        return {self._labels[seat]: value for seat, value in values.items()}

    def counts(self, values: Mapping[Seat, int]) -> dict[str, int]:
        return {name: value for name, value in self.by_name(values).items() if value}

    def roles(self, cards: Mapping[Seat, Card]) -> dict[str, str]:
        return {name: card.role for name, card in self.by_name(cards).items()}

    def notices(self, notices: Iterable[Notice]) -> list[Json]:
        return [
            {"kind": notice.kind, "text": narration.notice_words(self._game, notice), "details": notice.details}
            for notice in notices
        ]

    def day(self, tally: Tally, notices: Iterable[Notice]) -> Json:
        votes = {
            voter: {"target": self.name(vote.target), "colour": vote.colour, "early": vote.early, "locked": vote.locked}
            for voter, vote in tally.votes.items()
        }
        return {
            "day": tally.day,
            "deadline": iso(tally.deadline, self._game.zone),
            "closed_early": tally.closed_early,
            "executed": self.name(tally.executed),
            "modkilled": self.names(tally.modkilled),
            "revealed": self.roles(tally.revealed),
            "early": tally.early,
            "votes": self.by_name(votes),
            "missing": self.names(tally.missing),
            "totals": self.counts(tally.totals),
            "scores": self.counts(tally.scores),
            "questions": [question.id for question in tally.questions],
            "notices": self.notices(notices),
            "posts": {id: self._outcome(outcome) for id, outcome in tally.posts.items()},
            "sms": [self._outcome(outcome) for outcome in tally.sms],
        }

    def _outcome(self, outcome: Outcome) -> Json:
        read = outcome.read
        return {
            "author": outcome.author,
            "voter": self.name(outcome.voter),
            "time": iso(outcome.time, self._game.zone),
            "link": outcome.link,
            "status": outcome.status,
            "reason": outcome.reason,
            "note": outcome.note,
            "read": {
                "kind": read.kind,
                "target": self.name(read.target),
                "colour": read.colour if read.kind == "vote" else None,
                "early": read.early,
                "final": read.final,
                "candidates": self.names(read.candidates),
            },
        }

    def night(self, night: Morning) -> Json:
        return {
            "night": night.night,
            "dead": self.names(night.dead),
            "silenced": self.names(night.silences),
            "revealed": self.roles(night.revealed),
            "exposed_doctor": self.name(night.exposed_doctor),
            "evidence": self.names(night.evidence),
            "results": self.by_name(night.results),
            "boss_named": self.name(night.boss_named),
            "idle": self.names(night.idle),
            "rolls": night.rolls,
            "trace": narration.trace_lines(self._state, night),
        }
