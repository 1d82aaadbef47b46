package planner

import (
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

func (s Site) hashType(h model.Hash) plans.Type { return s.Dialect.Digest(hashLength(h)) }

func (s Site) profileKey(h model.Hash, parts []keyPart) string { return "" }
