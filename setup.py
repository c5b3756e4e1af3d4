"""What goes into a wheel or an egg. scrapyd-deploy needs this file: its own leaves the data out."""

from setuptools import find_packages, setup

setup(
    packages=[*find_packages(include=["caes_spiders*"]), "caes_spiders.models"],
    package_dir={"caes_spiders.models": "models"},
    package_data={"": ["**/*"]},
    exclude_package_data={"": ["*.pyc"]},
)
