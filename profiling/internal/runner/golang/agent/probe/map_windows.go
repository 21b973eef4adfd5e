//go:build go1.23

package probe

import (
	"syscall"
	"unsafe"
)

func mapFile(path string) ([]byte, error) {
	file, err := syscall.Open(path, syscall.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = syscall.Close(file) }()
	var info syscall.ByHandleFileInformation
	if err := syscall.GetFileInformationByHandle(file, &info); err != nil {
		return nil, err
	}
	mapping, err := syscall.CreateFileMapping(file, nil, syscall.PAGE_READWRITE, 0, 0, nil)
	if err != nil {
		return nil, err
	}
	address, err := syscall.MapViewOfFile(mapping, syscall.FILE_MAP_WRITE, 0, 0, 0)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), info.FileSizeLow), nil
}
