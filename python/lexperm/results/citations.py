"""The works that a methods paragraph may cite, by the authors and year that it names them with."""

WORKS = {
    "Benjamini and Hochberg 1995": (
        "Benjamini, Y., & Hochberg, Y. (1995). Controlling the false discovery rate: A practical "
        "and powerful approach to multiple testing. Journal of the Royal Statistical Society, "
        "Series B, 57, 289–300."
    ),
    "Benjamini and Yekutieli 2001": (
        "Benjamini, Y., & Yekutieli, D. (2001). The control of the false discovery rate in "
        "multiple testing under dependency. Annals of Statistics, 29, 1165–1188."
    ),
    "Besag and Clifford 1991": (
        "Besag, J., & Clifford, P. (1991). Sequential Monte Carlo p-values. Biometrika, 78(2), "
        "301–304."
    ),
    "Clopper and Pearson 1934": (
        "Clopper, C. J., & Pearson, E. S. (1934). The use of confidence or fiducial limits "
        "illustrated in the case of the binomial. Biometrika, 26(4), 404–413."
    ),
    "Dunning 1993": (
        "Dunning, T. (1993). Accurate methods for the statistics of surprise and coincidence. "
        "Computational Linguistics, 19(1), 61–74."
    ),
    "Hardie 2014": (
        "Hardie, A. (2014). Log Ratio: An informal introduction. ESRC Centre for Corpus "
        "Approaches to Social Science, Lancaster University."
    ),
    "Holm 1979": (
        "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian "
        "Journal of Statistics, 6, 65–70."
    ),
    "Hommel and Krummenauer 1998": (
        "Hommel, G., & Krummenauer, F. (1998). Improvements and modifications of Tarone's multiple "
        "test procedure for discrete data. Biometrics, 54(2), 673–681."
    ),
    "Koplenig 2019": (
        "Koplenig, A. (2019). A non-parametric significance test to compare corpora. PLOS ONE, "
        "14(9), e0222703. doi:10.1371/journal.pone.0222703"
    ),
    "Korn and Graubard 1998": (
        "Korn, E. L., & Graubard, B. I. (1998). Confidence intervals for proportions with small "
        "expected number of positive counts estimated from survey data. Survey Methodology, 24(2), "
        "193–201."
    ),
    "Lin 1991": (
        "Lin, J. (1991). Divergence measures based on the Shannon entropy. IEEE Transactions on "
        "Information Theory, 37(1), 145–151."
    ),
    "Mantel and Haenszel 1959": (
        "Mantel, N., & Haenszel, W. (1959). Statistical aspects of the analysis of data from "
        "retrospective studies of disease. Journal of the National Cancer Institute, 22(4), "
        "719–748."
    ),
    "Säily and Suomela 2009": (
        "Säily, T., & Suomela, J. (2009). Comparing type counts: The case of women, men and -ity "
        "in early English letters. In A. Renouf & A. Kehoe (Eds.), Corpus linguistics: Refinements "
        "and reassessments (pp. 87–109). Rodopi."
    ),
    "Skovgaard 1987": (
        "Skovgaard, I. M. (1987). Saddlepoint expansions for conditional distributions. Journal "
        "of Applied Probability, 24(4), 875–887."
    ),
    "Tarone 1990": (
        "Tarone, R. E. (1990). A modified Bonferroni method for discrete data. Biometrics, 46(2), "
        "515–522."
    ),
    "Westfall and Young 1993": (
        "Westfall, P. H., & Young, S. S. (1993). Resampling-based multiple testing: Examples and "
        "methods for p-value adjustment. Wiley."
    ),
}


class Citations:
    """Remembers the works that one paragraph cites."""

    def __init__(self) -> None:
        self._cited: set[str] = set()

    def __call__(self, *keys: str) -> str:
        """Such as "(Holm 1979)"."""
        self._cited.update(WORKS[key] for key in keys)
        return f"({'; '.join(keys)})"

    def works(self) -> list[str]:
        return sorted(self._cited)
