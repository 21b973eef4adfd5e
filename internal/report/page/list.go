package page

import "encoding/json"

// list is a slice that is written [] when nil, so that the script meets no null.
type list[T any] []T

func (l list[T]) MarshalJSON() ([]byte, error) {
	if l == nil {
		return []byte("[]"), nil
	}
	return json.Marshal([]T(l))
}
