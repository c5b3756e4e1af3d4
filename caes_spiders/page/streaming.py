"""Pages that React streams: late parts arrive hidden at the end, and a script moves each into its place."""

from selectolax.lexbor import LexborNode

STREAMED = b'<div hidden id="S:'


def place_streamed_parts(root: LexborNode) -> None:
    """Put each late part where its template stands, in place of what was shown while it loaded."""
    templates = root.css('template[id^="B:"], template[id^="P:"]')
    places = {template.attrs.sget("id")[2:]: template for template in templates}
    for part in root.css('div[hidden][id^="S:"]'):
        place = places.pop(part.attrs.sget("id")[2:], None)
        if place is None or is_inside(place, part):
            continue
        if place.attrs.sget("id").startswith("B:"):
            remove_fallback(place)
        for child in list(part.iter(include_text=True)):
            place.insert_before(child, move=True)


def is_inside(node: LexborNode, holder: LexborNode) -> bool:
    above = node.parent
    while above is not None and above.mem_id != holder.mem_id:
        above = above.parent
    return above is not None


def remove_fallback(template: LexborNode) -> None:
    """Remove what follows a template, up to the comment that closes its boundary. Boundaries nest."""
    fallback, depth, node = [], 1, template.next
    while node is not None and depth:
        comment = (node.comment_content or "") if node.is_comment_node else ""
        depth += comment.startswith("$") - (comment == "/$")
        fallback.append(node)
        node = node.next
    for shown in fallback if not depth else ():
        shown.decompose(recursive=False)
