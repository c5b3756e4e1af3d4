<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>{{ shop.name }}</ShortName>
  <Url type="text/html" template="http://{{ host }}/search?term={searchTerms}"/>
</OpenSearchDescription>
