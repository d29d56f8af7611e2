"""The works that a report may cite."""

from typing import NamedTuple


class Work(NamedTuple):
    """`short` stands in the text, and `full` in the list."""

    short: str
    full: str


_JASA = "Journal of the American Statistical Association"
_JRSS = "Journal of the Royal Statistical Society, Series B"

LAYOUT = Work(
    "Gansner et al. 2004",
    "Gansner ER, Koren Y, North S (2004). Graph drawing by stress majorization. Graph Drawing, "
    "Lecture Notes in Computer Science 3383, 239–250.",
)
LOUVAIN = Work(
    "Blondel et al. 2008",
    "Blondel VD, Guillaume JL, Lambiotte R, Lefebvre E (2008). Fast unfolding of communities in "
    "large networks. Journal of Statistical Mechanics: Theory and Experiment, P10008.",
)
SURROGATES = Work(
    "Theiler et al. 1992",
    "Theiler J, Eubank S, Longtin A, Galdrikian B, Farmer JD (1992). Testing for nonlinearity in "
    "time series: the method of surrogate data. Physica D 58, 77–94.",
)
BACKGROUND = Work(
    "Mann and Lees 1996",
    "Mann ME, Lees JM (1996). Robust estimation of background noise and signal detection in "
    "climatic time series. Climatic Change 33, 409–445.",
)
FALSE_DISCOVERIES = Work(
    "Benjamini and Hochberg 1995",
    "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and "
    f"powerful approach to multiple testing. {_JRSS} 57, 289–300.",
)
KAPLAN_MEIER = Work(
    "Kaplan and Meier 1958",
    "Kaplan EL, Meier P (1958). Nonparametric estimation from incomplete observations. "
    f"{_JASA} 53, 457–481.",
)
LOG_RANK = Work(
    "Mantel 1966",
    "Mantel N (1966). Evaluation of survival data and two new rank order statistics arising in "
    "its consideration. Cancer Chemotherapy Reports 50, 163–170.",
)
COX = Work("Cox 1972", f"Cox DR (1972). Regression models and life-tables. {_JRSS} 34, 187–220.")
EFRON = Work(
    "Efron 1977",
    "Efron B (1977). The efficiency of Cox's likelihood function for censored data. "
    f"{_JASA} 72, 557–565.",
)
PROPORTIONAL = Work(
    "Grambsch and Therneau 1994",
    "Grambsch PM, Therneau TM (1994). Proportional hazards tests and diagnostics based on "
    "weighted residuals. Biometrika 81, 515–526.",
)

# By the name of a method, transform, lens or clusterer. A lens is listed without its number.
OF_ENTRIES = {
    "mapper": Work(
        "Singh et al. 2007",
        "Singh G, Mémoli F, Carlsson G (2007). Topological methods for the analysis of high "
        "dimensional data sets and 3D object recognition. Eurographics Symposium on Point-Based "
        "Graphics, 91–100.",
    ),
    "ball": Work(
        "Dłotko 2019",
        "Dłotko P (2019). Ball mapper: a shape summary for topological data analysis. "
        "arXiv:1901.07410.",
    ),
    "rips": Work(
        "Vietoris 1927",
        "Vietoris L (1927). Über den höheren Zusammenhang kompakter Räume und eine Klasse von "
        "zusammenhangstreuen Abbildungen. Mathematische Annalen 97, 454–472.",
    ),
    "reeb": Work(
        "Reeb 1946",
        "Reeb G (1946). Sur les points singuliers d'une forme de Pfaff complètement intégrable ou "
        "d'une fonction numérique. Comptes Rendus de l'Académie des Sciences 222, 847–849.",
    ),
    "clr": Work(
        "Aitchison 1982",
        f"Aitchison J (1982). The statistical analysis of compositional data. {_JRSS} 44, 139–177.",
    ),
    "centrality": Work(
        "Lum et al. 2013",
        "Lum PY, Singh G, Lehman A, Ishkanov T, Vejdemo-Johansson M, Alagappan M, Carlsson J, "
        "Carlsson G (2013). Extracting insights from the shape of complex data using topology. "
        "Scientific Reports 3, 1236.",
    ),
    "fiedler": Work(
        "Fiedler 1973",
        "Fiedler M (1973). Algebraic connectivity of graphs. Czechoslovak Mathematical Journal "
        "23, 298–305.",
    ),
    "mds": Work(
        "Torgerson 1952",
        "Torgerson WS (1952). Multidimensional scaling: I. Theory and method. Psychometrika 17, "
        "401–419.",
    ),
    "isomap": Work(
        "Tenenbaum et al. 2000",
        "Tenenbaum JB, de Silva V, Langford JC (2000). A global geometric framework for nonlinear "
        "dimensionality reduction. Science 290, 2319–2323.",
    ),
    "spectral": Work(
        "Belkin and Niyogi 2003",
        "Belkin M, Niyogi P (2003). Laplacian eigenmaps for dimensionality reduction and data "
        "representation. Neural Computation 15, 1373–1396.",
    ),
    "tsne": Work(
        "van der Maaten and Hinton 2008",
        "van der Maaten L, Hinton G (2008). Visualizing data using t-SNE. Journal of Machine "
        "Learning Research 9, 2579–2605.",
    ),
    "umap": Work(
        "McInnes et al. 2018",
        "McInnes L, Healy J, Melville J (2018). UMAP: uniform manifold approximation and "
        "projection for dimension reduction. arXiv:1802.03426.",
    ),
    "dbscan": Work(
        "Ester et al. 1996",
        "Ester M, Kriegel HP, Sander J, Xu X (1996). A density-based algorithm for discovering "
        "clusters in large spatial databases with noise. Proceedings of KDD-96, 226–231.",
    ),
    "hdbscan": Work(
        "Campello et al. 2013",
        "Campello RJGB, Moulavi D, Sander J (2013). Density-based clustering based on "
        "hierarchical density estimates. Advances in Knowledge Discovery and Data Mining, Lecture "
        "Notes in Computer Science 7819, 160–172.",
    ),
    "kmeans": Work(
        "Rousseeuw 1987",
        "Rousseeuw PJ (1987). Silhouettes: a graphical aid to the interpretation and validation "
        "of cluster analysis. Journal of Computational and Applied Mathematics 20, 53–65.",
    ),
}


class Bibliography:
    """The works that the text has cited so far."""

    def __init__(self) -> None:
        self._cited: set[Work] = set()

    def cite(self, work: Work) -> str:
        self._cited.add(work)
        return f" ({work.short})"

    def cite_entry(self, name: object) -> str:
        """Empty for an entry that needs no citation, or for an object of the user's."""
        work = OF_ENTRIES.get(name.rstrip("123")) if isinstance(name, str) else None
        return self.cite(work) if work else ""

    @property
    def references(self) -> list[str]:
        return sorted((work.full for work in self._cited), key=str.casefold)
