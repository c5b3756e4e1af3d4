"""What goes into a wheel or an egg. scrapyd-deploy needs this file: its own leaves the data out."""

import runpy
import sys
from importlib.util import find_spec

from setuptools import Extension, find_packages, setup


def kernel() -> list[Extension]:
    """Return the compiled kernel. Where it cannot be compiled, the install goes on without it."""
    # An egg runs on other machines, and from inside its zip file.
    if "bdist_egg" in sys.argv or not find_spec("Cython"):
        return []
    from Cython.Build import cythonize

    checksum = runpy.run_path("caes_spiders/kernel/__init__.py")["sources_checksum"]()
    twins = Extension(
        "caes_spiders.kernel.twins",
        ["caes_spiders/kernel/twins.pyx"],
        define_macros=[("SOURCES_CHECKSUM", f"{checksum}UL")],
        extra_compile_args=["-O3", "-g0"],
    )
    [twins] = cythonize([twins], build_dir="build", quiet=True)
    twins.optional = True
    return [twins]


setup(
    packages=[*find_packages(include=["caes_spiders*"]), "caes_spiders.models"],
    package_dir={"caes_spiders.models": "models"},
    package_data={"": ["**/*"]},
    exclude_package_data={"": ["*.pyc", "*.so", "*.pyd"]},
    ext_modules=kernel(),
)
