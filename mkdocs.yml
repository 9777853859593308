site_name: lexperm
site_description: Which words really differ between corpora
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: readthedocs
  highlightjs: false # It would come from another host. Pygments colours the code.
  navigation_depth: 2
extra_css: [site/style.css]
exclude_docs: "*.py"
hooks: [docs/site/formulas.py]

markdown_extensions:
  - pymdownx.arithmatex: { generic: true }
  - pymdownx.highlight:
      noclasses: true
      pygments_style: friendly
      extend_pygments_lang: [{ name: output, lang: text }] # Its own style is a pale grey.
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            # The package is imported, which resolves its lazy names and the options' defaults.
            force_inspection: true
            extensions: [docs/site/docstrings.py]
            docstring_section_style: list
            docstring_options: { warn_missing_types: false }
            filters: ["!^_"]
            heading_level: 3
            members: false # api.md names those that are meant for users.
            separate_signature: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false

nav:
  - Start:
      - Which analysis?: index.md
      - tutorial.md
      - reading-results.md
  - Your texts:
      - input.md
      - formats.md
      - words.md
      - queries.md
      - large-corpora.md
  - Analyses:
      - controls.md
      - trends.md
      - features.md
      - alternations.md
      - collocations.md
      - richness.md
      - distance.md
      - productivity.md
      - measures.md
  - Your paper:
      - publishing.md
  - Look it up:
      - glossary.md
      - reference.md
      - api.md
      - migrating.md
  - For statisticians:
      - methods.md
      - koplenig.md
  - For developers:
      - performance.md
      - architecture.md
