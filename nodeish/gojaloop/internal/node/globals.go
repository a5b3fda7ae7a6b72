package node

// globals lists the names that load their file at first use. The file exports each
// under its own name.
var globals = []struct {
	file       string
	enumerable bool
	names      []string
}{
	{"timers/index.js", true, []string{"setTimeout", "setInterval", "setImmediate", "clearTimeout", "clearInterval", "clearImmediate"}},
	{"timers/microtask.js", true, []string{"queueMicrotask"}},
	{"perf_hooks/index.js", true, []string{"performance"}},
	{"perf_hooks/index.js", false, []string{
		"Performance", "PerformanceEntry", "PerformanceMark", "PerformanceMeasure", "PerformanceObserver", "PerformanceObserverEntryList",
		"PerformanceResourceTiming",
	}},
	{"os/navigator.js", true, []string{"navigator"}},
	{"os/navigator.js", false, []string{"Navigator"}},
	{"worker_threads/index.js", false, []string{"MessagePort"}}, // packages name it as they load
	{"console/global.js", false, []string{"console"}},

	// Bytes and text.
	{"buffer/buffer.js", false, []string{"Buffer"}},
	{"buffer/convert.js", true, []string{"atob", "btoa"}},
	{"buffer/text.js", false, []string{"TextEncoder", "TextDecoder"}},
	{"buffer/blob.js", false, []string{"Blob", "File"}},

	// URLs.
	{"url/url.js", false, []string{"URL"}},
	{"url/params.js", false, []string{"URLSearchParams"}},

	// Events.
	{"events/target.js", false, []string{"EventTarget"}},
	{"events/event.js", false, []string{"Event", "CustomEvent"}},
	{"events/abort.js", false, []string{"AbortController", "AbortSignal"}},
	{"events/exception.js", false, []string{"DOMException"}},

	// Web streams.
	{"webstreams/readable.js", false, []string{"ReadableStream"}},
	{"webstreams/readers.js", false, []string{"ReadableStreamDefaultReader", "ReadableStreamBYOBReader"}},
	{"webstreams/controllers.js", false, []string{"ReadableStreamBYOBRequest", "ReadableByteStreamController", "ReadableStreamDefaultController"}},
	{"webstreams/transform.js", false, []string{"TransformStream", "TransformStreamDefaultController"}},
	{"webstreams/writable.js", false, []string{"WritableStream", "WritableStreamDefaultWriter", "WritableStreamDefaultController"}},
	{"webstreams/strategies.js", false, []string{"ByteLengthQueuingStrategy", "CountQueuingStrategy"}},
	{"webstreams/text.js", false, []string{"TextEncoderStream", "TextDecoderStream"}},
	{"webstreams/compression.js", false, []string{"CompressionStream", "DecompressionStream"}},

	// Fetch.
	{"fetch/index.js", true, []string{"fetch"}},
	{"fetch/headers.js", false, []string{"Headers"}},
	{"fetch/form_data.js", false, []string{"FormData"}},
	{"fetch/request.js", false, []string{"Request"}},
	{"fetch/response.js", false, []string{"Response"}},

	// Cryptography and compression.
	{"crypto/web.js", true, []string{"crypto"}},
	{"crypto/web.js", false, []string{"Crypto"}},
	{"crypto/subtle.js", false, []string{"SubtleCrypto"}},
	{"crypto/web_key.js", false, []string{"CryptoKey"}},

	// What goja lacks of the language.
	{"language/weak.js", false, []string{"WeakRef", "FinalizationRegistry"}},
	{"language/clone.js", true, []string{"structuredClone"}},
	{"language/disposal.js", false, []string{"DisposableStack", "AsyncDisposableStack", "SuppressedError"}},
	{"language/shared.js", false, []string{"SharedArrayBuffer", "Atomics"}},
	{"intl/index.js", false, []string{"Intl"}},
}
