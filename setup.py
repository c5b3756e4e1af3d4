"""What goes into a wheel or an egg. scrapyd-deploy needs this file: its own leaves the data out."""

import runpy
import sys
from importlib.util import find_spec
from pathlib import Path

from setuptools import Extension, find_packages, setup


def kernel() -> list[Extension]:
    """Return the compiled kernel. Where it cannot be compiled, the install goes on without it."""
    # An egg runs on other machines, and from inside its zip file.
    if "bdist_egg" in sys.argv or not find_spec("Cython"):
        return []
    from Cython.Build import cythonize

    kernel = runpy.run_path("caes_spiders/kernel/__init__.py", run_name="caes_spiders.kernel")
    Path("build").mkdir(exist_ok=True)
    parts = []
    for part in (kernel["TWINS"], *kernel["PARTS"].values()):
        name = kernel["built_name"](part)
        # The name changes with the source, so a file that is there need not be compiled again.
        if not (source := Path("build", f"{name.rpartition('.')[2]}.pyx")).exists():
            source.write_text(kernel["source_of"](part), encoding="utf-8")
        parts.append(Extension(name, [str(source)], extra_compile_args=["-O2", "-g0"]))
    directives = {"language_level": 3, "cdivision": True, "binding": False, "infer_types": True}
    parts = cythonize(parts, compiler_directives=directives, quiet=True)
    for part in parts:
        part.optional = True
    return parts


setup(
    packages=[*find_packages(include=["caes_spiders*"]), "caes_spiders.models"],
    package_dir={"caes_spiders.models": "models"},
    include_package_data=False,
    package_data={"": ["**/*"]},
    exclude_package_data={"": ["*.pyc", "*.so", "*.pyd"]},
    ext_modules=kernel(),
)
