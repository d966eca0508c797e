"""What the usual tools call their columns."""

import re

ID = re.compile(
    r"(?i:(.*[ _.-])?id|id[ _.-].*|index|idx|unnamed.*|\.\.\.1|#|n[or]\.?|row([ _.]?(names?|number))?"
    r"|name|(cell|sample)([ _.]?(number|no))?|barcode)|.*[a-z]I[dD]"
)
LABEL = re.compile(r"(?i)(.*[ _.-])?(labels?|class|target|group|category|species|(cell)?type)|digit")
# Each may be followed by a resolution or a count, as in leiden_0.5 and RNA_snn_res.0.8.
_SUFFIX = r"([ _.-]?(id|no|num|number|labels?|code|res|resolution|r|k))?[ _.-]?[\d._]*"
CLUSTER = re.compile(
    rf"(?i)(.*[ _.-])?(cluster(s|ing)?|leiden|louvain|k[ _-]?means|h?dbscan|snn|community){_SUFFIX}"
)
BATCH = re.compile(
    r"(?i)(.*[ _.-])?(batch|donor|patient|subject|replicate|plate|lane|ident)([ _.-]?(id|no|number))?"
)
DEPTH = re.compile(
    r"(?i)n(count|feature)_.*|(log1p_)?(n_?(genes?|counts?|umis?)(_by_counts)?|total_counts.*)"
    r"|(pct_counts|percent)[_.](mt|mito|ribo|rb|hb|in_top.*)|library[ _.]size|size[ _.]?factor"
)
COMPONENT = re.compile(r"(?i)((.*[ _.])?(pca?|principal[ _.]?component)[ _.-]?|(comp|dim)\.)\d+")
# The group named "method" is the same for both columns of one map.
MAP_AXIS = re.compile(
    r"(?i)([xy][ _.-])?(?P<method>.*(umap|t[ _.-]?sne|phate|pacmap|trimap|densmap|draw_graph_f[ar]))"
    r"([ _.-]?(dim)?[ _.-]?(\d+|[xy]))?"
)
COORDINATE = re.compile(r"(?i)[xyzt]\d*|time")
FEATURE_NAMES = re.compile(r"(?i)(gene|feature|probe|protein|transcript)s?([ _.]?(id|name|symbol))?")
TOTAL = re.compile(
    r"(?i)((grand|sub) ?)?(totals?|totale|sum|summe|gesamt|mean|average|avg|median)( ?\(.*\))?:?"
)
FOOTNOTE = re.compile(r"(?i)[#*]|(source|note)s?\b")
UNIT = re.compile(r"\(.*\)|\[.*\]")


def is_usual(heading: str) -> bool:
    return bool(ID.fullmatch(heading) or LABEL.fullmatch(heading))


def names_groups(heading: str) -> bool:
    return any(pattern.fullmatch(heading) for pattern in (LABEL, CLUSTER, BATCH))
