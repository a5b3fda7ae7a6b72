package nodehttp_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
)

func ExampleClientOptions() {
	mux := http.NewServeMux()
	mux.Handle("/old", http.RedirectHandler("/new", http.StatusMovedPermanently))
	mux.HandleFunc("/new", func(http.ResponseWriter, *http.Request) {})
	site := httptest.NewServer(mux)
	defer site.Close()

	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		client := nodehttp.NewClient(rt, nodehttp.ClientOptions{
			MaxRedirects:   10,
			MaxGunzipBytes: 64 << 20,
			Proxy:          http.ProxyFromEnvironment,
		})
		nodeish.Spawn(rt, func() error {
			defer client.Close()
			res, err := client.Get(site.URL + "/old").Await()
			if err != nil {
				return err
			}
			defer res.Body().Destroy(nil)
			fmt.Println(res.Status, res.URL() == site.URL+"/new")
			return nil
		})
	})
	if err != nil {
		log.Print(err)
	}
	// Output: 200 true
}

// download stands for a library that takes an *http.Client.
func download(ctx context.Context, client *http.Client, url string) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	res, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer res.Body.Close()
	return io.ReadAll(res.Body)
}

func ExampleClient_RoundTripper() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "Hello") }))
	defer site.Close()

	err := nodeish.Run(context.Background(), func(rt *nodeish.Runtime) {
		client := nodehttp.NewClient(rt, nodehttp.ClientOptions{})
		nodeish.Spawn(rt, func() error {
			defer client.Close()
			goClient := &http.Client{Transport: client.RoundTripper()}
			body, err := nodeish.Go(rt, func(ctx context.Context) ([]byte, error) {
				return download(ctx, goClient, site.URL)
			}).Await()
			fmt.Println(string(body))
			return err
		})
	})
	if err != nil {
		log.Print(err)
	}
	// Output: Hello
}
