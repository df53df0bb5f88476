"""The chance of winning over a game, with the mistakes marked."""

from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from clubs_sim.coaching.page import ReviewWords
from clubs_sim.coaching.stories import MARKS
from clubs_sim.display.drawing import UNLISTED, finish, legend, line_style
from clubs_sim.display.lettering import ink

_MARK_SIZES = dict(zip(MARKS, (4, 7, 10), strict=True))


def draw_chances(words: ReviewWords, notices: Sequence[str], *, ax: Axes) -> Axes:
    """Of several games, it shows the one with the worst move."""
    worst = words.worst[0].row["line"] if words.worst else words.stories[0].line
    [number] = [story.game_number for story in words.stories if story.line == worst]
    stories = [story for story in words.stories if story.game_number == number]
    handles: list[Artist] = []
    players, marks = sorted(stories[0].player_at), set()
    for place, player in enumerate(players):
        course = words.course(stories, player)
        faint: dict[str, Any] = (
            {} if words.you in (None, player) else {"linewidth": 1, "alpha": 0.55}
        )
        handles += ax.plot(course["x"], course["p_win"], **line_style(place) | faint)
        for mark, some in course.groupby("mark"):
            marks.add(mark)
            style = _marker(str(mark)) | {"markerfacecolor": line_style(place)["color"]}
            ax.plot(some["x"], some["p_win"], label=UNLISTED, **style)
    shown = [mark for mark in MARKS if mark in marks]
    handles += [
        Line2D([], [], markerfacecolor=ax.get_facecolor(), **_marker(mark)) for mark in shown
    ]
    ax.set(xlim=(stories[0].line - 0.55, stories[-1].line + 0.55), ylim=(-0.03, 1.03))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    caption = "Between hands, by the score pad. Within one, as the player could know it."
    title = "The chance of winning" + (
        f", in game {number} of {words.games}" if words.games > 1 else ""
    )
    finish(ax, title, [caption, *notices], "hand", "chance of winning the game")
    legend(ax, handles, [*map(words.name, players), *shown])
    return ax


def _marker(mark: str) -> dict[str, Any]:
    size = _MARK_SIZES[mark]
    return {"marker": "v", "markersize": size, "color": ink(), "linestyle": "", "zorder": 3}
