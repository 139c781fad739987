"""What to cite. A test holds the first two to CITATION.cff."""

SOFTWARE = (
    "The spikeflow developers. spikeflow: a Snakemake workflow for sweeps of the spike-flow model. "
    "Version {version}."
)
PAPER = (
    "Piersa, J. Diameter of the spike-flow graphs of geometrical neural networks. Parallel "
    "Processing and Applied Mathematics (PPAM 2011). doi:10.1007/978-3-642-31464-3_52"
)
# By the words that cite each in the text. Only what the manual or the code gives is filled in.
REFERENCES = {
    "Piersa 2011": PAPER,
    "Batagelj and Zaveršnik 2003": "Batagelj and Zaveršnik (2003), for the k-core decomposition.",
    "Betzel et al. 2016": "Betzel et al. (2016). NeuroImage 124.",
    "Biskup 2004": "Biskup (2004). Ann. Probab. 32. arXiv:math/0304418",
    "Blondel et al. 2008": "Blondel et al. (2008), for the Louvain method.",
    "Brandes 2001": "Brandes (2001), for betweenness.",
    "Brandes and Pich 2007": "Brandes and Pich (2007), for betweenness from sampled sources.",
    "Clauset, Shalizi and Newman 2009": "Clauset, Shalizi and Newman (2009), for power-law fits.",
    "Colizza et al. 2006": "Colizza et al. (2006), for the normalised rich-club coefficient.",
    "Guimerà and Amaral 2005": "Guimerà and Amaral (2005), for the roles of nodes in communities.",
    "Piękniewski and Schreiber 2008": "Piękniewski and Schreiber (2008). Neural Networks 21(10).",
    "Schaefer et al. 2018": "Schaefer et al. (2018), for the atlases.",
    "Then et al. 2014": "Then et al. (2014), for breadth-first search from many sources at once.",
    "Vos de Wael et al. 2020": "Vos de Wael et al. (2020), for BrainSpace.",
}


def citation(version: str) -> str:
    """What every study cites."""
    return f"{SOFTWARE.format(version=version)} For the model: {PAPER}"


def cited_in(text: str, version: str) -> list[str]:
    """The software, and each reference that the text names."""
    named = [entry for words, entry in REFERENCES.items() if words in text]
    return [SOFTWARE.format(version=version), *named]
