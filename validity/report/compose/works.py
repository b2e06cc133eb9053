"""The works behind the methods, for a paper's references."""

from typing import Any

from validity.record import Audit, Finding
from validity.report.document import Work
from validity.report.text import Span

PREFIX = "validity:"  # so that no key collides with one of the paper's own


def _article(authors: str, year: int, title: str, journal: str, place: str) -> dict[str, Any]:
    volume, number, pages = place.split()
    where = {"journal": journal, "volume": volume, "number": number, "pages": pages}
    return _work("article", authors, year, title, **where)


def _work(type: str, authors: str, year: int, title: str, **where: str) -> dict[str, Any]:
    return {"type": type, "author": authors.split("; "), "year": str(year), "title": title, **where}


_WORKS = {
    "kane2013": _article(
        "Kane, Michael T.",
        2013,
        "Validating the interpretations and uses of test scores",
        "Journal of Educational Measurement",
        "50 1 1–73",
    ),
    "clopper1934": _article(
        "Clopper, C. J.; Pearson, E. S.",
        1934,
        "The use of confidence or fiducial limits illustrated in the case of the binomial",
        "Biometrika",
        "26 4 404–413",
    ),
    "bell2002": _article(
        "Bell, Robert M.; McCaffrey, Daniel F.",
        2002,
        "Bias reduction in standard errors for linear regression with multi-stage samples",
        "Survey Methodology",
        "28 2 169–181",
    ),
    "newcombe1998": _article(
        "Newcombe, Robert G.",
        1998,
        "Interval estimation for the difference between independent proportions: comparison of "
        "eleven methods",
        "Statistics in Medicine",
        "17 8 873–890",
    ),
    "holm1979": _article(
        "Holm, Sture",
        1979,
        "A simple sequentially rejective multiple test procedure",
        "Scandinavian Journal of Statistics",
        "6 2 65–70",
    ),
    "cohen1960": _article(
        "Cohen, Jacob",
        1960,
        "A coefficient of agreement for nominal scales",
        "Educational and Psychological Measurement",
        "20 1 37–46",
    ),
    "krippendorff2004": _work(
        "book",
        "Krippendorff, Klaus",
        2004,
        "Content Analysis: An Introduction to Its Methodology",
        edition="2nd",
        publisher="Sage",
    ),
    "brennan2001": _work(
        "book", "Brennan, Robert L.", 2001, "Generalizability Theory", publisher="Springer"
    ),
    "haberman2008": _article(
        "Haberman, Shelby J.",
        2008,
        "When can subscores have value?",
        "Journal of Educational and Behavioral Statistics",
        "33 2 204–229",
    ),
    "bonett2000": _article(
        "Bonett, Douglas G.; Wright, Thomas A.",
        2000,
        "Sample size requirements for estimating Pearson, Kendall and Spearman correlations",
        "Psychometrika",
        "65 1 23–28",
    ),
    "zou2007": _article(
        "Zou, Guang Yong",
        2007,
        "Toward using confidence intervals to compare correlations",
        "Psychological Methods",
        "12 4 399–413",
    ),
    "bradley1952": _article(
        "Bradley, Ralph A.; Terry, Milton E.",
        1952,
        "Rank analysis of incomplete block designs: I. The method of paired comparisons",
        "Biometrika",
        "39 3/4 324–345",
    ),
    "matthews1975": _article(
        "Matthews, B. W.",
        1975,
        "Comparison of the predicted and observed secondary structure of T4 phage lysozyme",
        "Biochimica et Biophysica Acta",
        "405 2 442–451",
    ),
    "angelopoulos2023": _article(
        "Angelopoulos, Anastasios N.; Bates, Stephen; Fannjiang, Clara; Jordan, Michael I.; "
        "Zrnic, Tijana",
        2023,
        "Prediction-powered inference",
        "Science",
        "382 6671 669–674",
    ),
    "papineni2002": _work(
        "inproceedings",
        "Papineni, Kishore; Roukos, Salim; Ward, Todd; Zhu, Wei-Jing",
        2002,
        "BLEU: a method for automatic evaluation of machine translation",
        booktitle="Proceedings of the 40th Annual Meeting of the ACL",
        pages="311–318",
    ),
    "popovic2015": _work(
        "inproceedings",
        "Popović, Maja",
        2015,
        "chrF: character n-gram F-score for automatic MT evaluation",
        booktitle="Proceedings of the Tenth Workshop on Statistical Machine Translation",
        pages="392–395",
    ),
    "post2018": _work(
        "inproceedings",
        "Post, Matt",
        2018,
        "A call for clarity in reporting BLEU scores",
        booktitle="Proceedings of the Third Conference on Machine Translation",
        pages="186–191",
    ),
    "chen2021": _work(
        "misc",
        "Chen, Mark; others",
        2021,
        "Evaluating large language models trained on code",
        eprint="arXiv:2107.03374",
    ),
}
_OF_A_CHECK = {
    "agreement": ("cohen1960", "krippendorff2004"),
    "convergence": ("bonett2000", "zou2007"),
    "criterion": ("bonett2000",),
    "dependability": ("brennan2001",),
    "diversity": ("popovic2015",),
    "item-quality": ("clopper1934",),
    "parity": ("newcombe1998",),
    "ranking": ("holm1979",),
    "subscores": ("haberman2008", "zou2007"),
    "workload": ("newcombe1998",),
}
_OF_A_SCORING = {
    "bleu": ("papineni2002", "post2018"),
    "bradley-terry": ("bradley1952",),
    "chrf": ("popovic2015", "post2018"),
    "corrected": ("angelopoulos2023",),
    "mcc": ("matthews1975",),
    "pass@k": ("chen2021",),
}


def cite(*names: str) -> Span | str:
    """Such as " (Kane, 2013)", with the space before it."""
    said = "; ".join(map(_short, map(_WORKS.__getitem__, names)))
    return Span(f" ({said})", cites=tuple(PREFIX + name for name in names)) if names else ""


def _short(work: dict[str, Any]) -> str:
    names = [author.partition(",")[0] for author in work["author"]]
    many = names[2:] or "others" in names
    return f"{f'{names[0]} et al.' if many else ' and '.join(names)}, {work['year']}"


def of_a_check(finding: Finding) -> Span | str:
    return cite(*_OF_A_CHECK.get(finding.check or "", ()))


def of_a_data_set(audit: Audit, name: str) -> Span | str:
    if any(data.strengths for data in audit.data if data.name == name):
        return cite(*_OF_A_SCORING["bradley-terry"])
    scoring = audit.argument.get("data", {}).get(name, {}).get("scoring", "")
    method = scoring.get("method", "") if isinstance(scoring, dict) else scoring
    return cite(*_OF_A_SCORING.get(method, ()))


def cited(audit: Audit, keys: set[str]) -> tuple[Work, ...]:
    """Those of ours with these keys, and all of the author's own."""
    ours = (_frozen(PREFIX + name, work) for name, work in _WORKS.items() if PREFIX + name in keys)
    own = (_frozen(key, work) for key, work in audit.argument.get("references", {}).items())
    return (*sorted(ours, key=lambda work: work.key), *own)


def _frozen(key: str, work: dict[str, Any]) -> Work:
    return Work(key, tuple((n, tuple(v) if isinstance(v, list) else v) for n, v in work.items()))
