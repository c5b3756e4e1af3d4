from caes_spiders import extract

URL = "https://docs.example/manual/reference/options.html"
PROSE = "The <code>dump</code> command writes each object of the file to standard output, in the order in which it reads them."
PAGER = (
    '<table><tr><td><a href="a.html">Prev</a></td><td><a href="i.html">Up</a></td><td><a href="b.html">Next</a></td></tr>'
    "<tr><td>Chapter 3</td><td></td><td>Chapter 5</td></tr></table>"
)


def manual(middle="", ending=""):
    usage = f"<p>{PROSE}</p><pre>dump --indent 2 in.json</pre><h2 id=options>Options</h2><p>{PROSE.replace('dump', 'load')}</p>"
    main = f"<h1>Command reference</h1>{usage}{middle}<p>{PROSE.replace('dump', 'sort')}</p>{ending}"
    return extract(
        f"<title>Reference – Dump 2.1 documentation</title>{PAGER}<div class=chapter>{main}</div>{PAGER}", URL
    )


def test_boxes_terms_and_references_stay_and_the_pager_goes():
    box = '<div class="caution"><h3>Caution</h3><p>This locks the file.</p></div>'
    terms = "".join(
        f"<dt>--no-{name}</dt><dd><p>Turn it off.</p></dd>" for name in ("ascii", "sort", "indent")
    )
    see = '<div class="seealso"><p>See also</p><p><a href="load.html">The load command</a></p></div>'
    text = manual(f"{box}<dl>{terms}</dl>", see).text
    assert (
        "\nCaution\nThis locks the file.\n--no-ascii\nTurn it off.\n--no-sort\nTurn it off.\n--no-indent\nTurn it off.\n"
        in text
    )
    assert text.endswith("See also\nThe load command")
    assert "Prev" not in text and "Chapter" not in text


def test_a_signature_keeps_its_quotes_inside_its_emphasis():
    signature = "<dl><dt>open(<em>encoding='utf-8'</em>, <em>*args</em>)</dt><dd>Opens it.</dd></dl>"
    assert "open(*encoding='utf-8'*, *\\*args*)" in manual(signature).markdown


def test_a_link_to_a_function_named_next_is_no_pager():
    calls = '<p>Call <a href="#n">next</a> again.</p><p>Or <a href="#m"><code>Next</code></a>.</p>'
    assert "Call next again.\nOr Next." in manual(calls).text
