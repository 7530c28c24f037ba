package modules

import (
	"bytes"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"net/url"
	"strings"
)

var hashes = map[string]func() hash.Hash{"md5": md5.New, "sha1": sha1.New, "sha256": sha256.New, "sha512": sha512.New}

var (
	errBadChecksum   = errors.New("the checksum in its address is not an md5, sha1, sha256 or sha512 sum")
	errWrongChecksum = errors.New("the archive does not match the checksum in its address")
)

// A checksum is the sum that an archive must have, and the hash of what has been read of it.
type checksum struct {
	sum  []byte
	hash hash.Hash
}

// cutChecksum takes ?checksum=TYPE:SUM off an address. The checksum is nil if it has none. The type may be left out.
func cutChecksum(address string) (string, *checksum, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return "", nil, errNoURL
	}
	query := parsed.Query()
	given := query.Get("checksum")
	if given == "" {
		return address, nil, nil
	}
	query.Del("checksum")
	parsed.RawQuery = query.Encode()
	for name, newHash := range hashes {
		sum, err := hex.DecodeString(strings.TrimPrefix(strings.ToLower(given), name+":"))
		if h := newHash(); err == nil && len(sum) == h.Size() {
			return parsed.String(), &checksum{sum: sum, hash: h}, nil
		}
	}
	return "", nil, errBadChecksum
}

// verify takes the end of the archive, which unpacking may have left unread.
func (c *checksum) verify(rest io.Reader) error {
	if _, err := io.Copy(c.hash, io.LimitReader(rest, maxBytes)); err != nil {
		return err
	}
	if !bytes.Equal(c.hash.Sum(nil), c.sum) {
		return errWrongChecksum
	}
	return nil
}
