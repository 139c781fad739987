"""Draw any text as it was typed: never as mathematics, and never as empty boxes."""

import textwrap
from functools import cache

from matplotlib import font_manager, rcParams
from matplotlib.text import Text

from spikeflow.figures.style import FONT, resize
from spikeflow.tables.text import code_point, visible

_LETTER_WIDTH = 0.6  # of the font's size, on average


def drawable(text: str) -> str:
    """The text, with the characters that no installed font has spelled out."""
    return "".join(letter if _font_with(letter) else code_point(letter) for letter in visible(text))


def write(artist: Text, text: str, inches: float) -> Text:
    """Set the artist's text, wrapped to about this width."""
    text = drawable(text)
    resize(artist)
    letters = int(inches * 72 / (_LETTER_WIDTH * float(artist.get_fontsize())))
    fonts = dict.fromkeys([*rcParams["font.family"], *filter(None, map(_font_with, text))])
    # "θ = 1" stays on one line. The stand-in for its spaces cannot occur in drawable text.
    lines = textwrap.fill(text.replace(" = ", "\0=\0"), letters).replace("\0", " ")
    artist.set(text=lines, parse_math=False, fontfamily=list(fonts))
    return artist


@cache
def _font_with(letter: str) -> str | None:
    """The first family that has the letter."""
    for family in _families():
        font = font_manager.get_font(
            font_manager.findfont(font_manager.FontProperties(family=[family]))
        )
        if font.get_char_index(ord(letter)):
            font.load_char(ord(letter))
            if family == FONT or len(font.get_path()[0]):  # colour emoji can have no outline
                return family
    return None


@cache
def _families() -> list[str]:
    """Ours first. A font of last resort has every letter, as a box, and TeX's are misnumbered."""
    names = {
        font.name
        for font in font_manager.fontManager.ttflist
        if font.style == "normal" and font.weight == 400
    }
    unfit = ("lastresort", ".lastresort", "cm")
    return [FONT, *sorted(n for n in names if not n.lower().replace(" ", "").startswith(unfit))]
