# The benchmark, and the tests that need dbt, SQLMesh, dlt or Airflow.
TOOLS ?= $(HOME)/.cache/ddrun
PEERS := $(foreach name,dbt sqlmesh dlt,$(TOOLS)/$(name)/requirements.txt)

.PHONY: bench test-peers test-airflow

# The copy of its requirements marks an environment as complete.
$(PEERS) $(TOOLS)/airflow/requirements.txt: $(TOOLS)/%/requirements.txt: integration/peers/requirements/%.txt
	cmp -s $< $@ || { python3 -m venv --clear $(@D) && $(@D)/bin/pip install --quiet --disable-pip-version-check -r $<; }
	cp $< $@

bench: build $(if $(findstring -peers none,$(BENCH)),,$(PEERS)) ## Time ddrun beside its peers; BENCH="-help" lists the options
	go build -o bin/bench ./integration/bench
	DDRUN_TOOLS=$(TOOLS) bin/bench $(BENCH)

test-peers: build $(PEERS) ## Adopt histories that dbt, SQLMesh and dlt write
	DDRUN_TOOLS=$(TOOLS) go test -count=1 -tags peers -run TestAdopt ./integration/peers

test-airflow: build $(TOOLS)/airflow/requirements.txt ## Run the example DAG under Airflow
	DDRUN_TOOLS=$(TOOLS) go test -count=1 -tags peers -run TestAirflow ./integration/peers
