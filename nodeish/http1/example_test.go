package http1_test

import (
	"fmt"
	"log"

	"github.com/uvgo-dev/uvgo/nodeish/http1"
)

func ExampleDecoder() {
	var decoder http1.Decoder
	for _, read := range []string{"POST /notes HTTP/1.1\r\nContent-Le", "ngth: 5\r\n\r\nhel", "lo"} {
		for p := []byte(read); len(p) > 0; {
			var event http1.Event
			var err error
			if p, err = decoder.Next(p, &event); err != nil {
				log.Fatal(err)
			}
			switch event.Kind {
			case http1.HeadEvent:
				fmt.Println(event.Head.Method, event.Head.Target, event.Head.Length)
			case http1.DataEvent:
				fmt.Println(string(event.Data), event.Last)
			}
		}
	}
	// Output:
	// POST /notes 5
	// hel false
	// lo true
}

func ExampleEncoder() {
	server, err := http1.NewField("Server", "tiny")
	if err != nil {
		log.Fatal(err)
	}
	var encoder http1.Encoder
	b := encoder.Response(nil, 200, "OK", http1.UnknownLength)
	b, err = encoder.EndHead(encoder.Field(b, server))
	if err != nil {
		log.Fatal(err)
	}
	b, after, _ := encoder.Frame(b, 5) // End reports any failure
	b, err = encoder.End(append(b, "hello"+after...))
	fmt.Printf("%q %v\n", b, err)
	// Output:
	// "HTTP/1.1 200 OK\r\nServer: tiny\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nhello\r\n0\r\n\r\n" <nil>
}
