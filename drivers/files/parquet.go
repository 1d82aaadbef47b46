package files

import "errors"

func openParquet(string) (table, error) { return nil, errors.New("this build cannot read Parquet") }
