package main

import (
	"log"
	"time"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
)

const gracePeriod = 5 * time.Second

// shutDown stops accepting connections, and gives the requests in progress
// gracePeriod to finish. Its promise is fulfilled when the last has gone.
func shutDown(rt *nodeish.Runtime, server *nodehttp.Server) *nodeish.Promise[nodeish.Void] {
	deadline := rt.SetTimeout(gracePeriod, server.CloseAllConnections)
	return server.Close().Finally(deadline.Clear)
}

// reportStragglers logs, once a second, whatever keeps the program from ending.
func reportStragglers(rt *nodeish.Runtime) {
	rt.SetInterval(time.Second, func() {
		for _, resource := range rt.ActiveResources() {
			log.Print("still waiting for: ", resource)
		}
	}).Unref()
}
