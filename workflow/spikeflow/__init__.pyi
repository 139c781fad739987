# The public names, each listed once. Editors read this file, and so does __init__.py.

from spikeflow.analyses.assortativity import assortativity as assortativity
from spikeflow.analyses.communities import communities as communities
from spikeflow.analyses.cores import core_numbers as core_numbers
from spikeflow.analyses.cores import cores as cores
from spikeflow.analyses.degrees import degrees as degrees
from spikeflow.analyses.directed import directed as directed
from spikeflow.analyses.evolution import evolution as evolution
from spikeflow.analyses.growth import fit_growth as fit_growth
from spikeflow.analyses.percolation import percolation as percolation
from spikeflow.analyses.power_law import fit_power_law as fit_power_law
from spikeflow.analyses.resilience import resilience as resilience
from spikeflow.analyses.rich_club import rich_club as rich_club
from spikeflow.analyses.small_world import small_world as small_world
from spikeflow.analyses.spectrum import spectrum as spectrum
from spikeflow.dynamics.result import Run as Run
from spikeflow.dynamics.simulate import simulate as simulate
from spikeflow.figures.study import figure as figure
from spikeflow.figures.study import figure_names as figure_names
from spikeflow.fitting.baselines import matching_edges as matching_edges
from spikeflow.fitting.baselines import spatial_edges as spatial_edges
from spikeflow.fitting.energy import ks_energy as ks_energy
from spikeflow.graph.flow import flow_graph as flow_graph
from spikeflow.measures.betweenness import betweenness as betweenness
from spikeflow.measures.paths import PathLengths as PathLengths
from spikeflow.measures.paths import path_lengths as path_lengths
from spikeflow.measures.triangles import Triangles as Triangles
from spikeflow.measures.triangles import clustering as clustering
from spikeflow.measures.triangles import triangles as triangles
from spikeflow.network.generate import generate as generate
from spikeflow.network.generate import wire as wire
from spikeflow.network.result import Network as Network
from spikeflow.storage.checkpoint import Checkpoint as Checkpoint
from spikeflow.storage.stored import Stored as Stored
from spikeflow.storage.stored import load as load
from spikeflow.user_files.graphml import write_graphml as write_graphml
from spikeflow.user_files.read import read_network as read_network

__version__: str
