"""What a suite yields, and how each kind is printed."""

import statistics
from collections.abc import Iterable
from dataclasses import dataclass, field
from string import ascii_lowercase, digits


class BenchError(Exception):
    """A program failed, or gave a wrong answer."""


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _line(label: str, figure: str, unit: str, rest: str) -> str:
    return f"  {label:44}{figure:>8} {unit:12}{rest}".rstrip()


@dataclass
class Heading:
    """The input and conditions of the results that follow."""

    heading: str

    def __str__(self) -> str:
        return f"\n{self.heading}"


@dataclass
class Missing:
    label: str
    missing: str

    def __str__(self) -> str:
        return _line(self.label, "missing", "", self.missing)


@dataclass
class Measurement:
    label: str
    unit: str
    values: list[float]
    note: str = ""
    median: float = field(init=False)

    def __post_init__(self) -> None:
        self.median = statistics.median(self.values)

    def __str__(self) -> str:
        spread = f"{_number(min(self.values))} to {_number(max(self.values))}"
        rest = f"{spread if len(self.values) > 1 else 'one run':20}{self.note}"
        return _line(self.label, _number(self.median), self.unit, rest)


@dataclass
class Score:
    """A figure or a ratio of medians, beside its target if it has one."""

    label: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    def __str__(self) -> str:
        target = ""
        if self.at_least is not None:
            target = f"target >= {self.at_least:g}: {self._verdict(self.value >= self.at_least)}"
        elif self.at_most is not None:
            target = f"target <= {self.at_most:g}: {self._verdict(self.value <= self.at_most)}"
        return _line(f"-> {self.label}", _number(self.value), self.unit, target)

    @staticmethod
    def _verdict(met: bool) -> str:
        return "met" if met else "MISSED"


@dataclass
class Timeline:
    """A device's events: each span's activity, job, start and end in milliseconds."""

    spans: list[tuple[str, int, float, float]]

    def __str__(self) -> str:
        """A row for each activity, which shows the job, in base 36, that it was busy with."""
        width = 88
        start = min(span[2] for span in self.spans)
        length = max(span[3] for span in self.spans) - start
        rows = {name: ["."] * width for name in ("upload", "compute", "download")}
        for name, job, begin, end in self.spans:
            first, last = (round((time - start) / length * width) for time in (begin, end))
            rows[name][first:last] = (digits + ascii_lowercase)[job % 36] * (last - first)
        lines = [f"  {name:9}{''.join(row)}" for name, row in rows.items()]
        return "\n".join([*lines, f"  {'':9}0{f'{length:.0f} ms':>{width - 1}}"])


Result = Heading | Missing | Measurement | Score | Timeline


def rate(label: str, points: int, seconds: Iterable[float], note: str = "") -> Measurement:
    return Measurement(label, "M points/s", [points / 1e6 / each for each in seconds], note)
