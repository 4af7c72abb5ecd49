"""What people call ids, labels, features and tables, in files and in DataFrames alike."""

import re
import unicodedata
from collections.abc import Sequence

LABEL_NAMES = frozenset(
    {"label", "labels", "class", "classes", "classid", "classlabel", "classname", "category"}
    | {"y", "ytrue", "gt", "gnd", "truth", "groundtruth", "truelabel", "truelabels"}
    | {"target", "targets", "标签", "类别"}
)
ID_NAMES = frozenset(
    {"id", "ids", "sample", "sampleid", "sampleids", "samplename", "name", "names"}
    | {"file", "filename", "filenames", "编号"}
)
VIEW_NAMES = frozenset({"view", "views", "viewid", "pose", "poses", "camera", "视角", "视图"})
_AXIS_NAMES = frozenset(  # what stands in the corner, above the names of features
    {"gene", "genes", "entrez", "ensembl", "hugo", "probe", "probeset", "idref", "transcript"}
    | {"mirna", "otu", "asv", "taxon", "clade", "protein", "metabolite", "cpg"}
    | {"feature", "features", "variable"}
    | {"wavelength", "wavenumber", "nm", "cm1", "mz", "ppm", "ramanshift", "波长"}
)
_ANNOTATION_WORDS = frozenset(  # of columns that stand beside the samples and describe a feature
    {"chr", "chrom", "chromosome", "seqnames", "start", "end", "stop", "strand", "position", "pos"}
    | {"length", "len", "width", "effective", "eff", "exonic", "gc", "content", "percent", "bp"}
    | {"tx", "cds", "exon", "exons", "cytoband", "band", "percentage", "pct", "size", "count"}
    | {"gene", "geneid", "transcript", "entrez", "entrezid", "entrezgene", "ncbi", "tax", "id"}
    | {"symbol", "name", "biotype", "type", "description", "taxonomy", "genelength"}
    | {"mz", "mass", "rt", "retention", "time", "charge", "row", "mol", "weight", "kda"}
    | {"base", "mean", "basemean", "log2", "fold", "change", "log", "fc", "logfc", "lfc", "se"}
    | {"pvalue", "pval", "value", "padj", "fdr", "qvalue", "adj"}
)
# Alone, these could as well be a sample, or a line of ids.
_WEAK_ANNOTATION_WORDS = frozenset(
    {"pos", "base", "mean", "se", "value", "time", "weight", "log", "tx", "count", "size", "band"}
)
_OUTCOME_WORDS = frozenset(
    {"status", "event", "death", "dead", "censored", "survival", "os", "pfs", "dfs", "relapse"}
    | {"rfs", "efs", "dss", "pfi", "dfi", "recurrence", "progression", "outcome", "response"}
    | {"died", "deceased", "alive", "censor", "cens", "fustat", "surv"}
)
_TIME_WORDS = frozenset(
    {"age", "time", "date", "days", "weeks", "months", "years", "followup", "futime", "duration"}
)
_FILLER_WORDS = frozenset({"vital", "overall", "free", "to", "at", "in", "diagnosis", "last"})
_SAMPLE_TABLE_WORDS = frozenset(
    {"metadata", "meta", "pheno", "phenotype", "phenotypes", "phenodata", "pdata", "coldata"}
    | {"survival", "outcome", "outcomes", "clinical", "covariates", "demographics"}
    | {"surv", "clin", "followup", "samplesheet"}
)
# Beside one of those, they say that the table is about something else.
_MEASUREMENT_WORDS = frozenset(
    {"feature", "features", "gene", "genes", "chemistry", "labs", "measurements"}
)
_SAMPLE_TABLE_NAME = re.compile(
    r"(sample|cell|patient|subject)s?(info|information|annotations?|sheet|table|data|attributes)"
    r"|samples|coldata|obs|(experiment(al)?|study)?design|batch(es)?|treatment|mapping(file)?"
    r"|patients|subjects|participants|donors|cohort|pdata|followup|sraruntable"
)
_FEATURE_TABLE_WORDS = frozenset(
    {"feature", "features", "gene", "genes", "probe", "probes", "taxonomy", "rowdata", "var"}
    | {"annotation", "annotations", "map"}
)

# Each with how strongly it says that the names are those of features (+) or of samples (−).
_TELLING_NAMES = [
    (
        2,
        r"ens[a-z]*[gtp]\d{6,}|[nx][mrp]_\d+|ilmn_\d+|cg\d{8}|rs\d{3,}|\d+(_[a-z])?_at$|a_\d+_p\d+",
    ),
    (2, r"fbgn\d|wbgene\d|at[1-5]g\d{5}|[a-z]{3}[-.](mir|let)|chr\w+[:_-]\d+|[dk]__"),
    (2, r"[acgt]{50,}$"),  # Amplicons go by their sequence. The barcodes of cells are shorter.
    (2, r"(gene|otu|asv|probe|peak|transcript|metabolite|taxon|feature)[\W_]*\d+$"),
    (1, r"(g|f|x|v|pc|feat|dim|var|col|prot|protein|band)[\W_]*\d+$"),
    (-2, r"tcga[\W_]|gtex[\W_]|(gsm|[sed]r[rsx])\d{4,}|(.*[\W_])?[acgt]{12,}([\W_]|$)|.*\.[bs]am$"),
    (-2, r"(sample|patient|subject|donor)[\W_]*\d"),
    (-1, r"(s|pt|cell|mouse|case|control|ctrl|tumou?r|normal|treated|wt|ko|rep)[\W_]*\d"),
]
# Large families of genes, and genes that most panels have. Several of them give a list away.
_GENE_FAMILY = re.compile(
    r"(znf|slc|tmem|ccdc|fam|krt|m?rp[ls]|linc|loc|or|cd|il|col|cyp|cx?cl|mmp|cdk|fox[a-p]|hox[a-d])\d"
    r"|(c\d+orf|hla-|mt-|a1bg|a2m|tp53|brca[12]|egfr|myc$|gapdh|actb|[kn]ras|pten|esr1|erbb2|braf)",
)
_GENE_SYMBOL = re.compile(r"([A-Z][A-Za-z]{1,5})\d{1,3}[A-Za-z]?\d?")
_NAMES_TO_JUDGE = 1000
# How far `leaning` must go for the names alone to settle which way round a table lies.
SURE = 2
_SUBJECT_NAMES = frozenset(
    {"patient", "subject", "participant", "donor", "specimen", "individual", "person", "case"}
    | {"sample", "no", "nr", "pid", "uid", "barcode", "患者", "样本"}
)
_MARKS = re.compile(r"[\W_]+")
# NUL, and what pasting from a web page leaves: a soft hyphen and the spaces of no width.
_UNSEEN = re.compile("[\0\u00ad\u200b\u2060\ufeff]")


def plain(name: str) -> str:
    """A name without case, spaces or punctuation, so that `True_Label` is `truelabel`."""
    return _MARKS.sub("", unicodedata.normalize("NFKC", name).casefold())


def name_stem(name: str) -> str:
    """The same for `patient`, `Patient No` and `patient_id`."""
    return re.sub(r"(?<=.)(id|no|nr|num|number|code|name)$", "", plain(name))


def is_id_name(name: str) -> bool:
    return plain(name) in ID_NAMES or bool(re.search(r"[\W_](?i:id)$|[a-z]I[dD]$", name))


def is_subject_name(name: str) -> bool:
    """Whether it says who a row is about. Such a word may also head a feature, as a term does."""
    return plain(name) in _SUBJECT_NAMES or name_stem(name) in _SUBJECT_NAMES


def is_row_index(name: str) -> bool:
    """Whether this is what pandas and R call the row names that they save."""
    return plain(name) in ("", "unnamed0", "index")


def is_axis_name(name: str) -> bool:
    """Whether it heads the names of features, as `Geneid`, `#OTU ID` or `Wavelength (nm)` does."""
    name = name.partition("(")[0]
    if plain(name) in _AXIS_NAMES or name_stem(name) in _AXIS_NAMES:
        return True
    words = set(_words(name))
    return bool(words & _AXIS_NAMES) and words <= _AXIS_NAMES | {"id", "ids", "symbol", "name"}


def is_annotation_name(name: str) -> bool:
    """Whether it heads a fact about each feature, as `Start`, `gene_length` or `padj` does."""
    name = re.sub("(?i)m/z", "mz", name)
    words = [word for word in _words(name) if len(word) > 1 or word.isdigit()]
    if plain(name) in _ANNOTATION_WORDS:
        return plain(name) not in _WEAK_ANNOTATION_WORDS
    return len(_words(name)) > 1 and len(words) > 1 and _ANNOTATION_WORDS.issuperset(words)


def is_outcome_name(name: str) -> bool:
    """Whether it says what became of a patient, as `status` and `OS.time` do."""
    words = set(_words(name))
    return bool(words & _OUTCOME_WORDS) and words <= _OUTCOME_WORDS | _TIME_WORDS | _FILLER_WORDS


def is_age_or_time(name: str) -> bool:
    words = set(_words(name))
    return bool(words & _TIME_WORDS) and words <= _TIME_WORDS | _FILLER_WORDS


def names_sample_table(stem: str) -> bool:
    words = set(_words(stem))
    if words & _SAMPLE_TABLE_WORDS:
        return words.isdisjoint(_MEASUREMENT_WORDS)
    return bool(_SAMPLE_TABLE_NAME.fullmatch(plain(stem)))


def names_feature_table(stem: str) -> bool:
    return not _FEATURE_TABLE_WORDS.isdisjoint(_words(stem))


def feature_likeness(names: Sequence[str]) -> int:
    """From 2, if these are surely the names of features, to −2, if surely those of samples."""
    names = names[:: 1 + len(names) // _NAMES_TO_JUDGE]
    folded = [name.casefold() for name in names]
    for likeness, pattern in _TELLING_NAMES:
        if 2 * sum(map(bool, map(re.compile(pattern).match, folded))) > len(names):
            return likeness
    families = [found[1] or found[2] for found in map(_GENE_FAMILY.match, folded) if found]
    if len(set(families)) > 2 and 20 * len(families) > len(names):
        return 2
    # Numbered samples share a few stems. Cell lines do not, so this is only a hint.
    stems = {found[1] for found in map(_GENE_SYMBOL.fullmatch, names) if found}
    return int(len(stems) > 3 and 4 * len(stems) > len(names))


def leaning(corner: str, header: Sequence[str], side: Sequence[str], axis_weight: int) -> int:
    """Above 0 if a table's names suggest that its samples are columns, and below 0 if rows.

    Args:
        corner: What heads the names of its rows.
        header: The names of its columns.
        side: The names of its rows.
        axis_weight: How much it counts if the corner speaks of features, from 0 to SURE.
    """
    header = [name for name in header if not is_annotation_name(name)]
    if any(plain(name) in LABEL_NAMES - {"y"} | VIEW_NAMES for name in header):
        return -SURE
    by_names = feature_likeness(side) - feature_likeness(header)
    if is_axis_name(corner):
        return by_names + axis_weight
    return by_names - (SURE if is_subject_name(corner) else is_id_name(corner))


def name_pattern(name: str) -> str:
    """The same for s1 and s20."""
    return re.sub(r"\d+", "#", name)


def _words(name: str) -> list[str]:
    """In lower case, parted at punctuation and where a capital follows a small letter or digit."""
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z])", " ", name)
    return _MARKS.sub(" ", spaced).casefold().split()


def as_seen(text: str) -> str:
    """Text without unseen characters, and with accents composed, which macOS stores apart."""
    return unicodedata.normalize("NFC", _UNSEEN.sub("", text))


def tidy(text: str) -> str:
    return as_seen(text).strip()


def natural_key(name: str) -> tuple[int, float, list[str | tuple[int, str]], str]:
    """Sorts numbers by value and `s2` before `s10`."""
    if re.fullmatch(r"-?\d+(\.\d+)?", name):
        return 0, float(name), [], name
    pieces = re.split(r"(\d+)", name.casefold())
    digits = [piece.lstrip("0") for piece in pieces]
    key = [(len(digits[i]), digits[i]) if i % 2 else piece for i, piece in enumerate(pieces)]
    return 1, 0.0, key, name
