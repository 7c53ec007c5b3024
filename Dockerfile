# Diadem and every program that its workflows' jobs run: docker build -t diadem:0.1.0 .
FROM debian:12-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends build-essential help2man libdnnl-dev libhts-dev \
    libisal-dev libjansson-dev libopenblas-pthread-dev pkg-config python3 zlib1g-dev
COPY . /source
RUN make -C /source -j "$(nproc)" install DESTDIR=/staged

FROM debian:12-slim
# Nextflow needs procps to watch its jobs.
RUN apt-get update && apt-get install -y --no-install-recommends fastp lefse libdnnl2 libgomp1 libhts3 libisal2 \
    libjansson4 libopenblas0-pthread procps python3-venv radiant && rm -rf /var/lib/apt/lists
RUN python3 -m venv /opt/multiqc && /opt/multiqc/bin/pip install --no-cache-dir 'multiqc>=1.27,<2' && \
    ln -s /opt/multiqc/bin/multiqc /usr/local/bin/
COPY --from=build /staged/ /
CMD ["diadem", "--help"]
