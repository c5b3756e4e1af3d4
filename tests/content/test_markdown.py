"""Markdown is checked by what markdown-it-py makes of it."""

from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html
from markdown_it import MarkdownIt

from caes_spiders import Profile, extract
from tests.support import pages

URL = "https://docs.example/guide"
RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
LINES = ("def load(path):", "    if path < 1:", "", "        return 2")
CODE = "\n".join(LINES)


def read(part, after=""):
    first, second, third = (f"<p>{text}</p>" for text in pages.PARAGRAPHS)
    return extract(
        pages.framed("Guide", f"<article><h1>Guide</h1>{first}{second}{part}{third}{after}</article>"), URL
    )


def whole(part):
    """Return the Markdown of all of a fragment, with no model to choose among its blocks."""
    return extract(f"<body>{part}</body>", URL, extractors=[], profile=Profile(noise="links")).markdown or ""


def rendered(markdown):
    return html.fromstring(f"<div>{RENDERER.render(markdown)}</div>")


def each(template, joint="", space=" "):
    lines = (escape(line).replace(" ", space) for line in LINES)
    return joint.join(template.format(line, n=number) for number, line in enumerate(lines, 1))


NL = "\n"
HIGHLIGHTERS = {
    "Prism": f'<pre class="line-numbers language-python"><code>{each("<span class=token>{}</span>", NL)}<span aria-hidden="true" class="line-numbers-rows"><span></span></span></code></pre>',
    "Docusaurus": f'<div class="language-python codeBlockContainer"><div><pre><code>{each("<span class=token-line><span>{}</span><br></span>")}</code></pre><button>Copy</button></div></div>',
    "Shiki": f'<pre class="shiki" data-language="python"><code>{each("<span class=line>{}</span>", NL)}</code></pre>',
    "Shiki with no line breaks": f'<pre lang="python"><code>{each("<span class=line>{}</span>")}</code></pre>',
    "Pygments": f'<div class="highlight-python notranslate"><div class="highlight"><pre>{each("<span class=linenos>{n}</span>{}", NL)}</pre></div></div>',
    "Pygments in a table": f'<div class="language-python highlight"><table class="highlighttable"><tr><td class="linenos"><div><pre>{each("{n}", NL)}</pre></div></td><td class="code"><div><pre><code>{escape(CODE)}</code></pre></div></td></tr></table></div>',
    "Rouge": f'<div class="language-python highlighter-rouge"><pre><code><table><tbody><tr><td class="rouge-gutter gl"><pre class="lineno">{each("{n}", NL)}</pre></td><td class="rouge-code"><pre>{escape(CODE)}\n</pre></td></tr></tbody></table></code></pre></div>',
    "Chroma": f'<pre class="chroma"><code data-lang="python">{each("<span class=line><span class=ln>{n}</span><span class=cl>{}" + NL + "</span></span>")}</code></pre>',
    "Chroma with styles": f'<pre><code data-lang="python">{each("<span style=display:flex><span style=user-select:none>{n}</span><span>{}" + NL + "</span></span>")}</code></pre>',
    "highlight.js": f'<pre><code class="hljs python"><table class="hljs-ln">{each("<tr><td class=hljs-ln-numbers><div></div></td><td class=hljs-ln-code>{}</td></tr>")}</table></code></pre>',
    "Hexo": f'<figure class="highlight python"><table><tr><td class="gutter"><pre>{each("<span class=line>{n}</span><br>")}</pre></td><td class="code"><pre>{each("<span class=line>{}</span><br>")}</pre></td></tr></table></figure>',
    "Prettify": f'<pre class="prettyprint lang-python"><ol class="linenums">{each("<li><span>{}</span></li>")}</ol></pre>',
    "Pandoc": f'<pre class="sourceCode python"><code>{each("<span id=cb1-{n}><a href=#cb1-{n}></a>{}</span>", NL)}</code></pre>',
    "Gist": f'<table class="highlight js-file-line-container" data-tagsearch-lang="Python">{each("<tr> <td class=blob-num></td> <td class=blob-code>{}</td> </tr>", NL)}</table>',
    "CodeMirror 5": f'<div class="CodeMirror-code" data-language="python">{each("<div><div class=CodeMirror-linenumber>{n}</div><pre class=CodeMirror-line>{}</pre></div>")}</div>',
    "CodeMirror 6": f'<div class="cm-content" data-language="python">{each("<div class=cm-line>{}<br></div>")}</div>',
    "Crayon": f'<table class="crayon-table" data-lang="python"><tr><td class="crayon-nums">{each("<div>{n}</div>")}</td><td class="crayon-code">{each("<div class=crayon-line>{}</div>", space="&nbsp;")}</td></tr></table>',
    "unnamed numbers": f'<pre class="brush: python; gutter: true"><code>{each("<div class=x1><div class=x2>{n}</div><div>{}</div></div>")}</code></pre>',
    "line breaks": f'<div><code class="language-python">{each("{}", "<br>", "&nbsp;")}</code></div>',
    "a styled div": f'<div class="language-python" style="font-family: monospace; white-space: pre">{each("<div>{}</div>")}</div>',
    "in a list": f'<ol><li><p>Save this in the folder of your project:</p><pre class="language-python">{escape(CODE)}</pre></li><li>Run it once.</li></ol>',
}


@pytest.mark.parametrize("name", HIGHLIGHTERS)
def test_code_comes_back_exact_with_its_language(name):
    result = read(HIGHLIGHTERS[name])
    fences = [token for token in RENDERER.parse(result.markdown) if token.type == "fence"]
    assert [(fence.info, fence.content) for fence in fences] == [("python", CODE + "\n")]
    assert f"\n{CODE}\n" in result.text


def test_code_that_is_only_numbers_keeps_them():
    assert whole("<pre><span>1</span>\n<span>2</span>\n<span>3</span></pre>") == "```\n1\n2\n3\n```"


MATHML = "<math><msup><mi>x</mi><mn>2</mn></msup></math>"
FORMULAS = {
    "MathML": MATHML,
    "KaTeX": '<span class="katex"><span class="katex-mathml"><math><semantics><mi>x</mi><annotation encoding="application/x-tex">x^{2}</annotation></semantics></math></span><span class="katex-html">x2</span></span>',
    "MathJax 2": f'<span class="MathJax_Preview">x2</span><span class="MathJax"><nobr>x2</nobr><span>{MATHML}</span></span><script type="math/tex">x^{{2}}</script>',
    "MathJax 2, not drawn": '<script type="math/tex">x^{2}</script>',
    "MathJax 3": f'<mjx-container class="MathJax"><svg></svg><mjx-assistive-mml>{MATHML}</mjx-assistive-mml></mjx-container>',
    "MediaWiki": '<span class="mwe-math-element"><span style="display: none"><math alttext="{\\displaystyle x^{2}}"><mi>x</mi></math></span><img class="mwe-math-fallback-image-inline" src="/m" alt="x2"></span>',
    "Sphinx": '<span class="math notranslate">\\(x^{2}\\)</span>',
    "a picture": '<img class="latex" src="/latex.php" alt="x^{2}">',
}


@pytest.mark.parametrize("name", FORMULAS)
def test_a_formula_comes_out_once_as_latex(name):
    result = read(f"<p>The area of the pond grows as {FORMULAS[name]} does, which nobody had expected.</p>")
    assert "grows as $x^{2}$ does," in result.text
    assert "grows as $x^{2}$ does," in result.markdown


@pytest.mark.parametrize(
    "source",
    [
        '<script type="math/tex; mode=display">a_1 + b_1</script>',
        '<div class="math">\\[a_1 + b_1\\]</div>',
        '<math display="block" alttext="a_1 + b_1"><mi>a</mi></math>',
    ],
)
def test_a_displayed_formula_stands_apart(source):
    assert "\n\n$$a_1 + b_1$$\n\n" in read(source).markdown


def test_latex_in_running_text_is_a_formula_and_prices_are_not():
    assert (
        whole("<p>So \\(a_1\\) and $\\pi * r$ cost $5 * 2 or $6.</p>")
        == "So $a_1$ and $\\pi * r$ cost $5 \\* 2 or $6."
    )


def test_a_formula_never_becomes_markup_and_broken_mathml_keeps_its_text():
    source = '<p>See <span class="math">\\(&lt;img src=x&gt; [a](b)\\)</span> and <math><mfrac><mn>3</mn></mfrac></math>.</p>'
    tree = rendered(whole(source))
    assert [element.tag for element in tree.iterdescendants()] == ["p"]
    assert tree.text_content().strip().endswith("and 3.")


def test_raised_and_lowered_text_keeps_its_meaning():
    result = read(
        "<p>On the 2<sup>nd</sup> day it held 10<sup>-6</sup> g of CO<sub>2</sub>, and then e<sup>kt</sup> times as much.</p>"
    )
    assert "2nd day it held 10⁻⁶ g of CO2, and then e^kt times" in result.text
    assert "10<sup>-6</sup> g of CO<sub>2</sub>, and then e<sup>kt</sup> times" in result.markdown


NOTE = "Counted at the weir in May."
FOOTNOTES = {
    "Markdown": ('<sup id="r1"><a href="#fn:1">1</a></sup>', f'<div class="footnotes"><ol><li id="fn:1"><p>{NOTE} <a href="#r1">↩</a></p></li></ol></div>'),
    "Pandoc": ('<a href="#fn1" class="footnote-ref"><sup>1</sup></a>', f'<aside><ol><li id="fn1">{NOTE}</li></ol></aside>'),
    "MediaWiki": ('<sup id="ref-1"><a href="#cite_note-1"><span>[</span>1<span>]</span></a></sup>', f'<ol><li id="cite_note-1"><b><a href="#ref-1">^</a></b> <span>{NOTE}</span></li></ol>'),
    "Word": ('<a href="#_ftn1" name="_ftnref1">[1]</a>', f'<p><a href="#_ftnref1" name="_ftn1">[1]</a> {NOTE}</p>'),
    "Substack": ('<a class="footnote-anchor" href="#footnote-1">1</a>', f'<div><a id="footnote-1" href="#a-1">1</a><div><p>{NOTE}</p></div></div>'),
}  # fmt: skip


@pytest.mark.parametrize("name", FOOTNOTES)
def test_a_footnote_is_marked_and_given_once(name):
    mark, note = FOOTNOTES[name]
    result = read(
        f"<p>The survey of the river found 10{mark} kinds of fish, which is more than before.</p>", note
    )
    assert "found 10[^1] kinds" in result.markdown and "found 10[1] kinds" in result.text
    assert result.markdown.endswith(f"\n\n[^1]: {NOTE}") and result.markdown.count(NOTE) == 1


def test_pictures_come_with_their_captions_but_not_banners_or_icons():
    markdown = read(
        '<figure><a href="/big.jpg"><img src="data:," data-src="/weir.jpg" alt="The [old] weir"></a><figcaption>The weir in May</figcaption></figure>'
        '<a href="https://ads.example/buy"><img src="/banner.jpg"></a><img src="/dot.png" width="16">'
    ).markdown
    assert "\n\n![The \\[old\\] weir](https://docs.example/weir.jpg)\n\nThe weir in May\n\n" in markdown
    assert markdown.count("![") == 1


def test_spanning_cells_keep_their_columns():
    table = "<table><tr><th>A<th>B<th>C<tr><td>1<td rowspan=3>2<td rowspan=2>3<tr><td>4<tr><td>5<td>6<tr><td colspan=2>7<td>8</table>"
    rows = [[cell.text or "" for cell in row] for row in rendered(whole(table)).iter("tr")]
    assert rows == [list("ABC"), list("123"), list("423"), list("526"), ["7", "", "8"]]


def test_lists_keep_their_nesting_and_numbers():
    source = "<ol start=9><li>a<ul><li>b<ol start=3><li>c</ol></ul><li>d</ol><ol><li>e</ol><blockquote><p>f<p>g</blockquote>"
    assert whole(source) == "9. a\n   - b\n\n     3. c\n10. d\n\n1) e\n\n> f\n>\n> g"
    assert rendered(whole(source)).xpath("ol[@start=9]/li/ul/li/ol[@start=3]/li/text()") == ["c"]


@pytest.mark.parametrize(
    "link", ['<a class="headerlink" href="#a">¶</a>', '<a href="#a">#</a>', '<a href="#a">\u200b</a>']
)
def test_permalinks_are_dropped(link):
    result = read(f"<h2>Setting up{link}</h2>")
    assert "\n## Setting up\n" in result.markdown and "\nSetting up\n" in result.text


PIECES = st.text("ab1 .:(*_`[]<>#|\\!-&~「字", min_size=1, max_size=5)
TAGS = st.sampled_from(["span", "b", "i", "code", "del", "a href=/x", "b><i"])


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.tuples(TAGS, PIECES), min_size=1, max_size=3))
def test_any_styled_text_renders_as_the_same_text(parts):
    source = "".join(
        f"<{tag}>{escape(text)}</{'i></b' if '<' in tag else tag.split()[0]}>" for tag, text in parts
    )
    tree = rendered(whole(f"<p>{source}</p>"))
    assert "".join(tree.text_content().split()) == "".join("".join(text for _, text in parts).split())
    assert {element.tag for element in tree.iterdescendants()} <= {"p", "strong", "em", "code", "s", "a"}


def test_emphasis_beside_punctuation_is_read():
    tree = rendered(whole("<p><b>Note:</b>it is <i>very </i><b><i>hot</i></b>，<b>「注意」</b>です</p>"))
    assert [element.text_content() for element in tree.iter("strong")] == ["Note", "hot", "注意"]


def test_code_that_is_streamed_late_stands_in_its_place():
    place = '<!--$?--><template id="B:0"></template><p>Loading the example</p><!--/$-->'
    late = f'<div hidden id="S:0"><pre>{escape(CODE)}</pre></div><div hidden id="S:1"><template id="B:1"></template></div>'
    assert f"{pages.PARAGRAPHS[1]}\n\n```\n{CODE}\n```\n\n{pages.PARAGRAPHS[2]}" in read(place, late).markdown
