//go:build linux

// Nginx writes a configuration and becomes a single nginx worker.
//
//	nginx SCRATCH ADDR proxy BACKEND
//	nginx SCRATCH ADDR static|cached DIR
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

const common = `
daemon off;
master_process off;
pid nginx.pid;
events { worker_connections 4096; }
http {
	access_log off;
	keepalive_requests 1000000000;
	client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
	%s
}`

var roles = map[string]string{
	"static": `sendfile on; tcp_nopush on; server { listen %s; root %q; }`,
	"cached": `sendfile on; tcp_nopush on; open_file_cache max=128; open_file_cache_valid 1s; server { listen %s; root %q; }`,
	"proxy": `
		upstream backend { server %[2]s; keepalive 256; keepalive_requests 1000000000; }
		server {
			listen %[1]s;
			location / {
				proxy_pass http://backend;
				proxy_http_version 1.1;
				proxy_set_header Connection "";
				proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
			}
		}`,
}

func main() {
	if len(os.Args) != 5 {
		log.Fatal("usage: nginx SCRATCH ADDR ROLE SUBJECT")
	}
	log.Fatal(run(os.Args[1], os.Args[2], os.Args[3], os.Args[4]))
}

func run(scratch, addr, role, subject string) error {
	config := filepath.Join(scratch, "nginx.conf")
	if err := os.WriteFile(config, fmt.Appendf(nil, common, fmt.Sprintf(roles[role], addr, subject)), 0o644); err != nil {
		return err
	}
	program, err := exec.LookPath("nginx")
	if err != nil {
		return err
	}
	fmt.Println("listening on", addr) // or soon will be
	return syscall.Exec(program, []string{"nginx", "-p", scratch, "-c", config, "-e", "nginx.log"}, os.Environ())
}
