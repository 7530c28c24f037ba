package tree

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rolecall/rolecall/internal/source"
)

// A jsonReader exists because YAML's parser refuses some JSON, such as escaped surrogate pairs.
type jsonReader struct {
	file    *source.File
	decoder *jsontext.Decoder
}

// ParseJSON reads a file that holds one JSON value.
func ParseJSON(file *source.File) (*Node, error) {
	if err := file.RequireText(); err != nil {
		return nil, err
	}
	if err := new(source.Budget).Admit(file); err != nil {
		return nil, err
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(file.Text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	r := jsonReader{file, decoder}
	root, err := r.node()
	if err == nil {
		if _, _, end := r.token(); !errors.Is(end, io.EOF) {
			err = errors.New("text follows the closing brace")
		}
	}
	if err == nil {
		return root, nil
	}
	offset := int(r.decoder.InputOffset())
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset = int(syntax.ByteOffset)
		err = syntax.Err
	}
	return nil, file.Range(offset, offset).Errorf("invalid JSON: %v", err)
}

func (r jsonReader) token() (jsontext.Token, source.Range, error) {
	rest := r.file.Text[r.decoder.InputOffset():]
	start := len(r.file.Text) - len(bytes.TrimLeft(rest, " \t\r\n,:"))
	token, err := r.decoder.ReadToken()
	return token, r.file.Range(start, int(r.decoder.InputOffset())), err
}

func (r jsonReader) node() (*Node, error) {
	if r.decoder.StackDepth() > maxDepth {
		return nil, errors.New("it is nested too deeply")
	}
	token, at, err := r.token()
	if err != nil {
		return nil, err
	}
	n := &Node{At: at}
	switch token.Kind() {
	case 'n':
		return n, nil
	case '[':
		n.Kind = List
		for r.decoder.PeekKind() != ']' {
			item, err := r.node()
			if err != nil {
				return nil, err
			}
			n.Items = append(n.Items, item)
		}
	case '{':
		members := newMapBuilder(n)
		for r.decoder.PeekKind() != '}' {
			key, err := r.node()
			if err != nil {
				return nil, err
			}
			value, err := r.node()
			if err != nil {
				return nil, err
			}
			members.add(Member{Key: key.Text, KeyAt: key.At, Value: value})
		}
	default:
		n.Kind = Scalar
		n.Text = token.String()
		return n, nil
	}
	_, closer, err := r.token()
	n.At.End = closer.End
	return n, err
}
