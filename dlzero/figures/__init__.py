"""The book's drawings, kept out of the reader's way.

Importing this sets up a chapter: the book's plot style, and NumPy's threads.
"""

import matplotlib as mpl
from cycler import cycler

from dlzero.explorers.palette import COLOURS
from dlzero.threads import borrow_for_good
from dlzero.widgets.jupyter.exercise_widget import exercise
from dlzero.widgets.jupyter.explorer_widget import explore

__all__ = ["exercise", "explore"]

borrow_for_good()

# Figures carry their own white ground, so they read the same in the light and the dark theme.
mpl.rcParams.update(
    {
        "axes.prop_cycle": cycler(color=COLOURS),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "figure.figsize": (5.6, 3.3),
        "figure.dpi": 120,
        "figure.facecolor": "white",
        "figure.constrained_layout.use": True,
        "font.size": 11,
        "legend.frameon": False,
    }
)
