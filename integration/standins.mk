# Snowflake, Databricks and Fabric Lakehouse against local stand-ins. Needs Linux, Python, Java 17 and Maven.
TOOLS ?= $(HOME)/.cache/ddrun
STANDINS := $(TOOLS)/standins/requirements.txt $(TOOLS)/spark/requirements.txt
STANDIN_TEST = DDRUN_TOOLS=$(TOOLS) nice go test -count=1 -tags platforms -v ./integration/standins

.PHONY: standins test-standins test-standins-quick

standins: $(STANDINS) $(TOOLS)/spark/delta/pom.xml

# The copy of what it was built from marks an installation as complete.
$(STANDINS): $(TOOLS)/%/requirements.txt: integration/standins/requirements/%.txt
	cmp -s $< $@ || { python3 -m venv $(@D) && $(@D)/bin/python -m pip install --quiet --disable-pip-version-check -r $<; }
	cp $< $@

$(TOOLS)/spark/delta/pom.xml: integration/standins/pom.xml
	cmp -s $< $@ || { rm -rf $(@D) && mvn --quiet --batch-mode -f $< dependency:copy-dependencies -DoutputDirectory=$(@D) \
		-DmarkersDirectory=$(@D) -DincludeGroupIds=io.delta,io.unitycatalog; }
	cp $< $@

test-standins: standins ## Run the conformance suite on fakesnow and on Spark with Delta (slow)
	$(STANDIN_TEST) -timeout 12h
	DDRUN_TOOLS=$(TOOLS) go test -count=1 -tags platforms -run TestFilesThatSpark ./integration

test-standins-quick: standins ## Run one history on each of those stand-ins, and the Snowflake parser
	$(STANDIN_TEST) -short -timeout 20m -run 'TestConformance|TestTheParser'
