package modules

import (
	"archive/tar"
	"archive/zip"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"strings"
)

// archiveFormats are those that Terraform knows by the end of a URL's path.
var archiveFormats = []string{"zip", "tar.gz", "tgz", "tar.bz2", "tbz2", "tar.xz", "txz", "tar"}

// archiveAt returns the URL to ask for, and the archive's format. That is "" if the address names no archive.
func archiveAt(address string) (target, format string) {
	parsed, err := url.Parse(address)
	if err != nil {
		return address, ""
	}
	if query := parsed.Query(); query.Has("archive") {
		format = query.Get("archive")
		query.Del("archive")
		parsed.RawQuery = query.Encode()
		return parsed.String(), format
	}
	for _, format := range archiveFormats {
		if strings.HasSuffix(parsed.Path, "."+format) {
			return address, format
		}
	}
	return address, ""
}

func fetchArchive(ctx context.Context, address, format string, to *folder) error {
	address, want, err := cutChecksum(address)
	if err != nil {
		return err
	}
	response, err := get(ctx, address, "")
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if want == nil {
		return unpack(response.Body, format, to)
	}
	// The folder is thrown away if this fails.
	if err := unpack(io.TeeReader(response.Body, want.hash), format, to); err != nil {
		return err
	}
	return want.verify(response.Body)
}

func unpack(stream io.Reader, format string, to *folder) error {
	switch format {
	case "zip":
		return unpackZip(stream, to)
	case "tar":
		return unpackTar(stream, to)
	case "tar.bz2", "tbz2":
		return unpackTar(bzip2.NewReader(stream), to)
	case "tar.gz", "tgz":
		unpacked, err := gzip.NewReader(stream)
		if err != nil {
			return err
		}
		return unpackTar(unpacked, to)
	}
	return fmt.Errorf("archives of the format %q are not read", format)
}

func unpackTar(stream io.Reader, to *folder) error {
	// The limit also counts what is passed over.
	limited := &io.LimitedReader{R: stream, N: maxBytes}
	archive := tar.NewReader(limited)
	for {
		header, err := archive.Next()
		if err == nil {
			err = addTarEntry(header, archive, to)
		}
		switch {
		case limited.N == 0:
			return errTooLarge
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
	}
}

func addTarEntry(header *tar.Header, content io.Reader, to *folder) error {
	switch header.Typeflag {
	case tar.TypeXGlobalHeader:
		return nil
	case tar.TypeSymlink:
		content = strings.NewReader(header.Linkname)
	case tar.TypeLink:
		original, err := to.root.Open(header.Linkname)
		if err != nil {
			return fmt.Errorf("its link %q leads outside its folder", header.Name)
		}
		defer original.Close()
		content = original
	}
	return to.add(header.Name, header.FileInfo().Mode(), content)
}

// unpackZip saves the stream first, since a zip's list of files is at its end.
func unpackZip(stream io.Reader, to *folder) error {
	saved, err := os.CreateTemp("", "rolecall-")
	if err != nil {
		return err
	}
	defer os.Remove(saved.Name())
	defer saved.Close()
	size, err := io.Copy(saved, io.LimitReader(stream, maxBytes+1))
	if err != nil {
		return err
	}
	if size > maxBytes {
		return errTooLarge
	}
	archive, err := zip.NewReader(saved, size)
	if err != nil {
		return err
	}
	for _, file := range archive.File {
		if err := addZipEntry(file, to); err != nil {
			return err
		}
	}
	return nil
}

func addZipEntry(file *zip.File, to *folder) error {
	if file.UncompressedSize64 > maxBytes {
		return errTooLarge
	}
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	return to.add(file.Name, file.Mode(), content)
}
