# The engines that the workflows' tests need besides the system's Snakemake, and the run on Slurm.
.PHONY: deps-engines deps-slurm test-slurm

# `make deps-test` ends with this, once it has installed Maven.
deps-engines:
	rm -rf $(DEPS)/nextflow
	command -v nextflow || { \
		mvn -q -B -f deps/nextflow/pom.xml dependency:copy-dependencies -DincludeScope=runtime \
			-DoutputDirectory="$(abspath $(DEPS))/nextflow/lib" && \
		install -D deps/nextflow/nextflow.sh $(DEPS)/nextflow/bin/nextflow; }
	$(call venv_install,$(DEPS)/snakemake9,deps/snakemake9.txt)

deps-slurm: deps-test
	$(call apt_install,deps/slurm-apt.txt)

test-slurm: all
	$(TEST_ENV) tests/slurm/with_slurm.sh tests/run tests/slurm/workflows.bats
