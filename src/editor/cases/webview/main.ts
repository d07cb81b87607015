// The result's page.
export {};
