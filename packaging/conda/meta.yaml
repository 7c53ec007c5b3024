# conda build -c conda-forge -c bioconda packaging/conda
package:
  name: diadem
  version: 0.1.0

source:
  git_url: ../..

build:
  number: 0
  skip: true  # [not linux]
  script: make -j "$CPU_COUNT" install PREFIX="$PREFIX" CFLAGS="$CFLAGS -O3"

requirements:
  build:
    - {{ compiler('c') }}
    - help2man
    - make
    - pkg-config
    - python
  host:
    - htslib
    - isa-l
    - jansson
    - libgomp
    - onednn
    - openblas
    - zlib
  run:
    - libopenblas  # loaded at run time, so no tool finds it in the programs
    - python >=3.9

test:
  commands:
    - diadem contigs "$PREFIX/share/diadem/examples/contigs/contigs.fa.gz" | grep -c archaea

about:
  summary: Says what each sequence in a metagenome is
  license: MIT
  license_file: LICENSE
