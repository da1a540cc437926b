from django.urls import path

from campaigns.views.imports import review, views

campaign_urlpatterns = [
    path("import/", views.show_import_page, name="import"),
    path("import/review/", review.show_review, name="review_import"),
    path("import/correct/", review.correct_import, name="correct_import"),
    path("import/pages/", review.select_pages, name="select_import_pages"),
    path("import/page.jpg", review.show_source_page, name="import_page_image"),
    path("import/map.jpg", review.show_page_map, name="import_map_image"),
    path("import/accept/", review.accept_import, name="accept_import"),
    path("export/<slug:site_id>.md", views.export_site, name="export_site"),
]
