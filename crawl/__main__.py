from crawl.command import main

main()
