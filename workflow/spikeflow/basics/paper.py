"""The settings of the paper. They stay as they are, whatever the defaults become."""

PAPER_RADII = (5, 6.5, 7.5, 10, 12.5, 14, 15, 17.5, 18.5, 20, 21.5, 25, 30)
PAPER_ALPHAS = (-2.5, -3.5)
# The paper does not know an axis that is not named here: its runs have that axis's default.
PAPER = {
    "geometry": ("sphere",),
    "radius": PAPER_RADII,
    "alpha": PAPER_ALPHAS,
    "density": (10,),
    "weight_sd": (1,),
    "charge": (500,),
    "charge_sd": (0,),
    "beta": (100,),
    "iterations": ("frozen", 10**9),  # ours, and the author's
    "threshold": (1,),
}
