package model

import (
	"regexp"
	"slices"
)

func enum[S ~string](values ...S) *shape {
	s := &shape{want: oneOf(values), jsonType: "string"}
	for _, v := range values {
		s.enum = append(s.enum, string(v))
	}
	return s
}

func listOf(item *shape) *shape {
	return &shape{want: "a list of " + item.want, items: item, mayBeEmpty: true}
}

func textOf(want string) *shape { return &shape{want: want, jsonType: "string"} }

func mapOf(example string, fields ...field) *shape {
	return &shape{want: "a map such as " + example, fields: fields}
}

func setting(key string, s *shape, doc string, kinds ...Kind) field { return field{key, s, doc, kinds} }

func (s shape) named(def string) *shape { s.def = def; return &s }
func (s shape) deferred() *shape        { s.lazy = true; return &s }
func (s shape) orNothing() *shape       { s.nullable, s.mayBeEmpty = true, true; return &s }

func without(fields []field, keys ...string) []field {
	return slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return slices.Contains(keys, f.key) })
}

var (
	nameShape  = &shape{want: "one name", jsonType: "string", name: true}
	namesShape = &shape{want: "a name or a list of names", items: nameShape, def: "names"}
	sqlShape   = textOf("SQL text").deferred()
	boolShape  = &shape{want: "true or false", jsonType: "boolean", def: "flag"}
	countShape = &shape{want: "a whole number from 0, in digits alone", jsonType: "integer", pattern: regexp.MustCompile(`^\d{1,18}$`), def: "count"}
	limitShape = &shape{want: "a count such as 500, or a share from 0% to 100%", jsonType: "string", def: "limit",
		pattern: regexp.MustCompile(`^(\d{1,15}|(100(\.0+)?|\d{1,2}(\.\d+)?) ?%)$`)}

	derivedSetting = setting("derived",
		&shape{want: `a map such as {bk: "upper(code)"}`, values: sqlShape, def: "derived"},
		"Computed columns: a name and its SQL expression.")
	deduplicateSetting = setting("deduplicate",
		mapOf(`{order_by: "updated_at desc"}`,
			setting("order_by", sqlShape, "The first row in this order wins."),
			setting("across_loads", boolShape, "On an incremental entity, a row also loses to those of earlier loads. Default: true."),
		).named("deduplicate"),
		"Picks one of the source rows that share a key.", Store, Satellite, Tracking)
	systemSetting = setting("source_system", &shape{want: "text, or a map such as {column: origin}", jsonType: "string", lazy: true, nullable: true, mayBeEmpty: true,
		fields: []field{setting("column", nameShape, "The source column that has each row's value.")}},
		"The value of bg_sourcesystem.", Hub, Link, Satellite, Tracking)
	hubsSetting = setting("hubs", &shape{want: "a map such as {customer: {hub: customer_hub, key: customer_id}}", def: "hubs", values: &shape{
		want: "a map such as {hub: customer_hub, key: customer_id}", jsonType: "string", name: true, items: nameShape,
		fields: []field{
			setting("hub", nameShape, "The hub at this end of the link."),
			setting("key", namesShape, "The source columns that carry the hub's key."),
		}}}, "A link's roles; on a satellite of a link, the source columns of each role.", Link, Satellite, Tracking)
	sourceKeySetting = setting("source_key", namesShape,
		"The natural columns that a list carries in place of a derived key.", Store, Satellite)
	keepUndoSetting = setting("keep_undo", countShape, "How many loads undo can take back. Default: 7.")
	hashSetting     = setting("hash", mapOf("{algorithm: md5}",
		setting("algorithm", enum("sha256", "md5"), "Default: sha256, or md5 with a profile."),
		setting("profile", enum("automatedv", "datavault4dbt"), "Reproduces the keys of a vault built by this tool."),
		setting("normalize", listOf(enum("trim", "upper")), "What is done to key values before they are matched and hashed."),
	).named("hash"), "How vault keys are hashed.", Hub, Link)

	placeFields = slices.Concat([]field{
		setting("table", textOf("a name such as stage.customer"), "A table or view."),
		setting("query", sqlShape, "A SELECT; {load_time} stands for the load's time."),
		setting("file", textOf("a path or pattern"), "CSV, Parquet or JSON Lines files; {load_date} stands for the load's date."),
		setting("database", textOf("a URL"), "Another database that holds the table or runs the query."),
		setting("connection", nameShape, "The same, by its name under connections."),
		setting("key", namesShape, "The columns that carry the key here, by position."),
		derivedSetting,
	}, fileFields)
	sourceShape = &shape{want: "a table name, or a map such as {query: SQL} or {file: PATH}", jsonType: "string", lazy: true, def: "source",
		fields: slices.Concat(placeFields, []field{
			setting("entity", nameShape, "The store entity whose rows a vault entity takes."),
			setting("changes", textOf("a name such as stage.customer"), "A table that is followed through the platform's own change feed."),
			hubsSetting, deduplicateSetting, systemSetting,
		})}
	elementShape = &shape{want: sourceShape.want, jsonType: "string", lazy: true,
		fields: slices.Concat(sourceShape.fields, []field{setting("source", sourceShape, "The source, with its settings beside it.")})}
	listShape = &shape{want: sourceShape.want, jsonType: "string", lazy: true, def: "list",
		fields: slices.Concat(placeFields, []field{
			setting("latest_by", nameShape, "Only each key's latest event by this column counts."),
			setting("deleted_when", sqlShape, "The condition under which a row of a deleted list is a delete."),
		})}

	detectionShape = mapOf("{method: FullSet}",
		setting("method", enum(None, FullSet, PartialSet, DeletedSet), "What the source promises."),
		setting("keep_list", listShape, "FullSet: a list of every valid key."),
		setting("every", spanShape, "FullSet with a cursor: how often the keys are compared. Default: in every load."),
		setting("deleted_list", listShape, "DeletedSet: a list of deleted keys."),
		setting("deleted_when", sqlShape, "DeletedSet without a list: the condition under which a source row is a delete."),
		setting("remember_early", boolShape, "Keeps a listed key that was never seen until its row arrives."),
		setting("slice", namesShape, "PartialSet: the columns whose values make a slice."),
		setting("operator", enum("tuple", "and", "or"), "PartialSet: how several slice columns combine. Default: tuple."),
		setting("apply_to", listOf(enum("store", "vault")), "Who records a store's deletes. Default: both."),
		sourceKeySetting,
	).named("delete_detection")
	guardShape = mapOf("{max_deleted: 10%}",
		setting("max_deleted", limitShape, "The most keys that one load may delete: N or N%."),
		setting("max_blanked", limitShape, "The most keys in which one load may turn an attribute to NULL: N or N%."),
		setting("max_errors", limitShape, "The most delivered rows that may fail a quality rule: N or N%."),
		setting("allow_row_security", boolShape, "Accepts that row security policies hide rows from ddrun."),
		setting("min_rows", countShape, "The fewest rows that the source must deliver."),
		setting("checks", &shape{want: "a map such as {name: SQL}", values: sqlShape}, "Named queries that must return no rows."),
	).named("guard")

	entityShape = mapOf("{source: stage.customer, key: customer_id}",
		setting("kind", enum(Store, Hub, Link, Satellite, Tracking, effectivitySatellite), "Default: store."),
		setting("source", sourceShape, "Where the rows come from."),
		setting("sources", &shape{want: "a list of sources", items: elementShape}, "Several sources; a row appears if any delivers it.", Hub, Link, Tracking),
		setting("key", namesShape, "The key columns; on a satellite, the source columns that carry its parent's key.", Store, Hub, Satellite, Tracking),
		setting("nullable_key", boolShape, "Lets NULL match NULL in the key.", Store),
		setting("schema", nameShape, "Default: the project's schema."),
		setting("table", nameShape, "Default: the entity's name."),
		setting("load", enum("full", "incremental"), "Whether the source brings all rows or only changed ones. Default: full."),
		setting("cursor", cursorShape, "The column that grows whenever a row changes. Later loads read only rows from its stored mark on.", Store, Satellite, Hub, Link),
		setting("partial_updates", boolShape, "NULL in a delivered row means that the value is unchanged.", Store, Satellite),
		setting("history", enum(SCD2, SCD1, SCD0), "How attributes are kept. Default: scd2.", Store, Satellite),
		setting("columns", &shape{want: "a map such as {email: scd1}", values: enum(SCD2, SCD1, SCD0, Untracked, Ignore), def: "columns"},
			"Exceptions to history, by column name or glob.", Store, Satellite),
		setting("delete_detection", detectionShape, "How deleted keys are found.", Store, Satellite, Tracking),
		setting("guard", guardShape, "Rules that refuse a load that looks broken."),
		setting("quality", &shape{want: `a map such as {has_email: "email IS NOT NULL"}`, values: sqlShape}, "Named conditions that each delivered row should satisfy."),
		setting("tombstone", enum("placeholders", "last_known", "nulls"), "What a tombstone's attributes hold. Default: placeholders.", Store, Satellite),
		setting("change_detection", enum("compare", "hash"), "Default: compare.", Store, Satellite),
		setting("on_new_column", enum("add", "ignore", "refuse"), "Default: add.", Store, Satellite),
		setting("versions_by", nameShape, "The column from whose value each delivered version is valid.", Store, Satellite),
		setting("version_key", nameShape, "The name of a column that identifies each version.", Store, Satellite),
		setting("first_valid_from", &shape{want: "a date such as 1900-01-01", jsonType: "string", pattern: regexp.MustCompile(`^\d{4}-\d\d-\d\d([ T]\d\d:\d\d:\d\dZ?)?$`)},
			"The time from which each key's first version is valid.", Store, Satellite),
		setting("renamed", &shape{want: "a map such as {stored_name: source_name}", values: nameShape}, "The source's new names for stored columns."),
		setting("tags", namesShape, "Words by which --entity tag:WORD chooses entities."),
		deduplicateSetting, derivedSetting, sourceKeySetting, systemSetting, keepUndoSetting,
		setting("table_options", &shape{want: "text, or a map of it by platform", jsonType: "string", mayBeEmpty: true, lazy: true, def: "table_options",
			fields: platformFields()}, "Text appended to CREATE TABLE."),
		setting("depends_on", namesShape, "The entities to load first, since this one's SQL reads them."),
		setting("parent", nameShape, "The hub or link.", Satellite, Tracking),
		hubsSetting,
		setting("driving_key", namesShape, "The roles that make the driving key.", Link),
		setting("dependent_key", namesShape, "Columns that belong to the link's key and to no hub.", Link),
		setting("multi_active_key", namesShape, "The columns that tell a parent key's several rows apart.", Satellite),
		setting("null_key", enum(RefuseNull, SkipNull, ZeroNull), "What becomes of a row with a NULL in its key. Default: refuse, or the parent's.", Hub, Link, Satellite, Tracking),
		setting("hash_key", nameShape, "The name of the hash key. Default: hub_hk or link_hk.", Hub, Link),
		hashSetting,
		setting("persist_validity", boolShape, "Stores bg_validtotimestamp. Default: by platform.", Tracking),
		setting("result_view", boolShape, "Creates the _result view. Default: true.", Tracking),
		setting("storage", enum("full", "changes"), "A row for every load, or only for each flip. Default: full.", Tracking),
		setting("embryo", boolShape, "First inserts the keys that the parent lacks.", Tracking),
		setting("foreign_key", enum("disabled", "enforced", "none"), "The foreign key to the parent. Default: disabled.", Tracking),
	).named("entity")

	entitiesSetting = setting("entities",
		&shape{want: "a map of entities by name", values: entityShape, nullable: true}, "The history tables, by name.")
	includedShape = &shape{want: "a map with the key entities", fields: []field{entitiesSetting}, nullable: true}
	projectShape  = &shape{want: "a map with the key entities", fields: []field{
		setting("database", textOf("a URL").deferred().orNothing(), "The warehouse's URL. Default: ddrun.duckdb beside this file."),
		setting("connections", &shape{want: `a map such as {ops: "${OPS_URL}"}`, values: textOf("a URL").deferred()}, "The URLs of other databases, by name."),
		setting("schema", nameShape, "Where ddrun creates its objects. Default: store."),
		setting("include", listOf(textOf("paths or patterns")), "More files with an entities map."),
		setting("defaults", mapOf("{history: scd1}", without(entityShape.fields,
			"kind", "source", "sources", "table", "parent", "hubs", "driving_key", "dependent_key", "multi_active_key", "hash_key", "depends_on")...).orNothing(), "Settings for every entity that can use them."),
		setting("naming", mapOf("{bg_isdeleted: is_deleted}", namingFields()...), "Other names for the columns that ddrun adds."),
		setting("placeholders", &shape{want: "a map such as {text: n/a}", values: textOf("one value").orNothing()}, "Tombstone values by type."),
		keepUndoSetting, hashSetting, entitiesSetting,
	}}
)

func platformFields() (fields []field) {
	options := textOf("text").orNothing()
	for _, p := range []string{"postgres", "duckdb", "sqlserver", "fabric", "fabric-lakehouse", "oracle", "snowflake", "databricks"} {
		fields = append(fields, setting(p, options, "The options on this platform."))
	}
	return append(fields, setting("default", options, "The options on every platform that is not named."))
}

func namingFields() (fields []field) {
	for _, c := range new(Naming).columns() {
		doc := "The name of bg_" + c.key + "."
		fields = append(fields, setting("bg_"+c.key, nameShape, doc), setting(c.key, nameShape, doc))
	}
	return fields
}

// homeOf says where a key belongs that is known, but not where it stands.
func homeOf(key string) string {
	for _, home := range []struct {
		where string
		shape *shape
	}{
		{"directly under an entity", entityShape},
		{"under delete_detection", detectionShape},
		{"under guard", guardShape},
		{"inside source", &shape{fields: without(sourceShape.fields, "database")}},
		{"inside deleted_list", &shape{fields: without(listShape.fields, "database")}},
		{"at the top level of the main file", projectShape},
	} {
		if home.shape.field(key) != nil {
			return home.where
		}
	}
	return ""
}
