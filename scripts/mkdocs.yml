# The manual as a site: `make docs`. MkDocs does not allow this file inside docs/.
site_name: mvsub
docs_dir: ../docs
site_dir: ../outputs/site
use_directory_urls: false # so that the site opens from disk

theme:
  name: readthedocs
  highlightjs: false # Pygments colours the code, so that no page loads a script from elsewhere

markdown_extensions:
  - pymdownx.highlight: { noclasses: true }
  - pymdownx.superfences
  - toc: { permalink: true }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [../src]
          options:
            extensions: [mkdocs_estimators.py]
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            merge_init_into_class: true
            separate_signature: true
            filters: ["!^_"]

validation:
  omitted_files: info
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
