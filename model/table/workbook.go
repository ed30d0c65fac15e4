package table

import (
	"io"
	"slices"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/unicode/norm"

	"github.com/umeval/umeval/model/source"
)

// maxWorkbook bounds a workbook's unpacked size, all of which is held in memory.
const maxWorkbook = 1 << 30

// ReadWorkbook reads one sheet of an .xlsx file. Numbers come as stored, not as
// their cell's format rounds them.
func ReadWorkbook(r io.Reader, name string, options Options) (*Table, error) {
	book, err := excelize.OpenReader(r, excelize.Options{RawCellValue: true, UnzipSizeLimit: maxWorkbook, UnzipXMLSizeLimit: maxWorkbook})
	if err != nil {
		return nil, source.Errorf(name, 0, "cannot open the workbook (%v); save it again as .xlsx or CSV", err)
	}
	defer func() { _ = book.Close() }() // nothing was written
	sheets := book.GetSheetList()
	if options.Sheet != "" && len(sheets) > 1 {
		if !slices.Contains(sheets, options.Sheet) {
			return nil, source.Errorf(name, 0, "there is no sheet %q; %s", options.Sheet, source.Suggest(options.Sheet, sheets))
		}
		sheets = []string{options.Sheet}
	}
	var rows [][]string
	var filled []string
	for _, sheet := range sheets {
		cells, err := book.GetRows(sheet)
		if err != nil {
			return nil, source.Errorf(name, 0, "cannot read sheet %q (%v); save it as CSV", sheet, err)
		}
		if len(cells) > 0 {
			rows, filled = cells, append(filled, sheet)
		}
	}
	if len(filled) > 1 {
		return nil, source.Errorf(name, 0, "several sheets have cells; choose one with --sheet from %s", source.List(filled))
	}
	b := builder{table: Table{Name: name, decimal: options.Decimal}, padShortRows: true, rowsHint: len(rows)}
	line := 0
	return b.build(func() (record, error) {
		if line == len(rows) {
			return record{}, io.EOF
		}
		for i, cell := range rows[line] {
			rows[line][i] = norm.NFC.String(cell)
		}
		line++
		return record{rows[line-1], line}, nil
	})
}
