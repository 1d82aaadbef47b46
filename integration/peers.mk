# The benchmark, and the tests that need dbt, SQLMesh, dlt or Airflow.
TOOLS ?= $(HOME)/.cache/ddrun
PEERS := $(foreach name,dbt sqlmesh dlt reladiff,$(TOOLS)/$(name)/requirements.txt)

.PHONY: bench bench-spark test-peers test-airflow

# The copy of its requirements marks an environment as complete.
$(PEERS) $(TOOLS)/dbt-spark/requirements.txt $(TOOLS)/airflow/requirements.txt: $(TOOLS)/%/requirements.txt: integration/peers/requirements/%.txt
	cmp -s $< $@ || { python3 -m venv --clear $(@D) && $(@D)/bin/pip install --quiet --disable-pip-version-check -r $<; }
	cp $< $@

bench: build $(if $(findstring -peers none,$(BENCH)),,$(PEERS)) ## Time ddrun beside its peers; BENCH="-help" lists the options
	go build -o bin/bench ./integration/bench
	DDRUN_TOOLS=$(TOOLS) bin/bench $(BENCH)

bench-spark: build standins $(TOOLS)/dbt-spark/requirements.txt ## Time ddrun beside dbt-spark, on Spark with Delta
	go build -o bin/bench ./integration/bench
	go build -tags platforms -o bin/withspark ./integration/bench/withspark
	DDRUN_TOOLS=$(TOOLS) bin/withspark integration/bench/withspark/spark.properties bin/bench -only spark $(BENCH)

test-peers: build $(PEERS) ## Adopt histories that dbt, SQLMesh and dlt write
	DDRUN_TOOLS=$(TOOLS) go test -count=1 -tags peers -run 'TestAdopt|TestFollow' ./integration/peers
	DDRUN_TOOLS=$(TOOLS) go test -count=1 -tags peers -run TestFilesThatPandas ./integration

test-airflow: build $(TOOLS)/airflow/requirements.txt ## Run the example DAG under Airflow
	DDRUN_TOOLS=$(TOOLS) go test -count=1 -tags peers -run TestAirflow ./integration/peers
