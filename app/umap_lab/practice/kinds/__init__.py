"""The kinds of exercise. To add one, write a function under `@kind` in the module of its stage."""

from umap_lab.practice.kinds import graph, layout, neighborhoods, rescaling, weights
from umap_lab.practice.kinds.kind import Kind

__all__ = ["KINDS", "Kind"]

# In the order in which a set asks them
KINDS: dict[str, Kind] = {
    member.id: member
    for stage in (neighborhoods, weights, graph, layout, rescaling)
    for member in vars(stage).values()
    if isinstance(member, Kind)
}
